package dev.cordon.postgres.connection;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The operations on a connection pool that Cordon needs and JDBC lacks. Each pool's library may be absent. */
interface KnownPool {
    DataSource dataSource();

    /** Opens a connection as the pool would, with its settings and current credentials, that the pool does not count. */
    Connection connectOutside() throws SQLException;

    /** Whether it hands out the connection of the current thread's JTA transaction. */
    default boolean usesJta() {
        return false;
    }

    /**
     * Whether it runs none of the application's code when it hands out a connection. A subclass, an interceptor or a
     * listener could set a tenant or a role for the calling thread.
     */
    default boolean isSameForAllThreads() {
        return false;
    }

    /** Whether it reports this connection to be in a JTA transaction. A pool that cannot tell says no. */
    default boolean isEnlisted(Connection connection) {
        return false;
    }

    /** See {@link Connector#evict}. */
    default void evict(Connection connection) throws SQLException {}

    /** The pool that the data source is or wraps, if it is one of the known ones. */
    static @Nullable KnownPool behind(DataSource dataSource) {
        // Cordon may be on the module path while the pool is on the class path.
        KnownPool.class.getModule().addReads(dataSource.getClass().getModule());
        interface Finder {
            @Nullable
            KnownPool find() throws SQLException;
        }
        List<Finder> finders = List.of(
                () -> KnownPools.Hikari.find(dataSource),
                () -> KnownPools.Agroal.find(dataSource),
                () -> KnownPools.Dbcp.find(dataSource),
                () -> KnownPools.C3p0.find(dataSource),
                () -> KnownPools.Tomcat.find(dataSource));
        for (Finder finder : finders) {
            try {
                KnownPool pool = finder.find();
                if (pool != null) {
                    return pool;
                }
            } catch (SQLException | RuntimeException | LinkageError notThisPool) {
                // Its library is absent, or the data source does not support unwrapping.
            }
        }
        DataSource target = targetOf(dataSource);
        return target == null ? null : behind(target);
    }

    /** Returns the target of a Spring or Micronaut delegating data source. Tomcat's pool cannot be reached by unwrap. */
    static @Nullable DataSource targetOf(DataSource dataSource) {
        return target(dataSource, "getTargetDataSource", DataSource.class);
    }

    /** The pool's own connection behind one of Spring's proxies, or else the given one. Agroal's cannot be reached by unwrap. */
    static Connection withoutProxies(Connection connection) {
        Connection target = target(connection, "getTargetConnection", Connection.class);
        return target == null ? connection : withoutProxies(target);
    }

    private static <T> @Nullable T target(T proxy, String getter, Class<T> type) {
        try {
            Object target = proxy.getClass().getMethod(getter).invoke(proxy);
            return target != proxy && type.isInstance(target) ? type.cast(target) : null;
        } catch (ReflectiveOperationException notDelegating) {
            return null;
        }
    }
}
