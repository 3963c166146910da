package dev.cordon.postgres.connection;

import com.zaxxer.hikari.HikariDataSource;
import dev.cordon.StoreException;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The sources of one queue's connections. */
public final class ConnectionSources implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(ConnectionSources.class);
    private static final int POOL_SIZE = 10;

    private final ConnectionSource shared;
    private final Supplier<ConnectionSource> unpooled;
    private final Supplier<ConnectionSource> forWorkers;
    private final @Nullable HikariDataSource ownPool;

    private ConnectionSources(
            ConnectionSource shared,
            Supplier<ConnectionSource> unpooled,
            Supplier<ConnectionSource> forWorkers,
            @Nullable HikariDataSource ownPool) {
        this.shared = shared;
        this.unpooled = unpooled;
        this.forWorkers = forWorkers;
        this.ownPool = ownPool;
    }

    public static ConnectionSources of(DataSource dataSource, @Nullable Boolean behindPooler) {
        DataSourceConnector connector = new DataSourceConnector(dataSource);
        ConnectionSource shared = ConnectionSource.probe(connector, behindPooler);
        KnownPool pool = connector.pool();
        Supplier<ConnectionSource> unpooled = () -> pool == null ? shared : outside(pool, shared);
        return new ConnectionSources(shared, unpooled, unpooled, null);
    }

    public static ConnectionSources at(String jdbcUrl, @Nullable Boolean behindPooler) {
        UrlDataSource url = new UrlDataSource(jdbcUrl.strip());
        ConnectionSource unpooled = ConnectionSource.probe(url::getConnection, behindPooler);
        HikariDataSource pool = new HikariDataSource();
        pool.setPoolName("cordon");
        pool.setDataSource(url);
        pool.setMaximumPoolSize(POOL_SIZE);
        pool.setMinimumIdle(0);
        pool.setConnectionTimeout(url.getLoginTimeout() * 1000L);
        return new ConnectionSources(
                unpooled.through(new DataSourceConnector(pool)), () -> unpooled, () -> unpooled, pool);
    }

    /** Sets the source for workers. Another data source does not inherit the shared one's {@code behindPooler}. */
    public ConnectionSources withWorkersOn(@Nullable DataSource dataSource, @Nullable Boolean behindPooler) {
        if (dataSource != null) {
            ConnectionSource given = ConnectionSource.probe(new DataSourceConnector(dataSource), behindPooler);
            return new ConnectionSources(shared, unpooled, () -> given, ownPool);
        }
        return behindPooler == null
                ? this
                : new ConnectionSources(shared, unpooled, () -> unpooled.get().behindPooler(behindPooler), ownPool);
    }

    /** For calls that borrow a connection briefly. */
    public ConnectionSource shared() {
        return shared;
    }

    /**
     * For connections that are kept for long. They are opened outside the pool where that is possible, so that they never
     * wait behind handlers, and the pool does not close them as abandoned.
     */
    public ConnectionSource unpooled() {
        return unpooled.get();
    }

    public ConnectionSource forWorkers() {
        return forWorkers.get();
    }

    @Override
    public void close() {
        if (ownPool != null) {
            ownPool.close();
        }
    }

    /**
     * A wrapper around the pool may supply the credentials or change the role, so the result is checked.
     * The pool is asked again only if the logins differ, since its credentials may have been rotated.
     */
    private static ConnectionSource outside(KnownPool pool, ConnectionSource pooled) {
        String problem;
        try {
            ConnectionSource outside = ConnectionSource.probe(pool::connectOutside, pooled.behindPooler());
            if (outside.hasLoginOf(pooled)
                    || outside.hasLoginOf(ConnectionSource.probe(pooled.connector(), pooled.behindPooler()))) {
                return outside;
            }
            problem = "They lead to role %s in database %s, and the data source does not."
                    .formatted(outside.role(), outside.database());
        } catch (StoreException | LinkageError e) {
            problem = e.getMessage();
        }
        log.warn(
                "Cordon cannot open a connection with the pool's settings, so it keeps connections of the pool itself. {} "
                        + "Set workerConnections, so that a worker which reconnects never waits behind handlers.",
                problem);
        return pooled;
    }
}
