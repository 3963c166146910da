package dev.cordon.postgres;

import com.zaxxer.hikari.HikariDataSource;
import java.util.Objects;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGProperty;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Where connections come from.
 *
 * @param shared for calls that borrow one briefly
 * @param forWorkers for those that a worker keeps
 * @param pool the pool behind the shared source, if Cordon made it
 */
record Sources(Source shared, Source forWorkers, @Nullable HikariDataSource pool) implements AutoCloseable {
    private static final int POOL_SIZE = 10;
    private static final int CONNECT_SECONDS = 10;

    static Sources of(DataSource dataSource) {
        Source source = Source.probe(dataSource);
        return new Sources(source, source, null);
    }

    Sources withWorkersOn(@Nullable DataSource dataSource) {
        return dataSource == null ? this : new Sources(shared, Source.probe(dataSource), pool);
    }

    /** Workers connect past the pool, so that they neither shrink it nor wait for it. */
    static Sources at(String jdbcUrl) {
        String url = jdbcUrl.strip();
        Properties given = Driver.parseURL(url, null);
        if (given == null) {
            // The URL is left out, since it may hold a password.
            throw new IllegalArgumentException(
                    "The JDBC URL is not valid. Write it as jdbc:postgresql://host:5432/database?user=name&password=secret");
        }
        PGSimpleDataSource direct = new PGSimpleDataSource();
        direct.setUrl(url);
        if (!PGProperty.APPLICATION_NAME.isPresent(given)) {
            direct.setApplicationName("cordon");
        }
        if (!PGProperty.LOGIN_TIMEOUT.isPresent(given)) {
            direct.setLoginTimeout(CONNECT_SECONDS);
        }
        // The driver loads the class by name, which it cannot from a container's shared class loader.
        if (!PGProperty.SOCKET_FACTORY.isPresent(given)
                && Objects.equals(Driver.class.getClassLoader(), PromptSockets.class.getClassLoader())) {
            direct.setSocketFactory(PromptSockets.class.getName());
        }
        Source probed = Source.probe(direct);
        HikariDataSource pool = new HikariDataSource();
        pool.setPoolName("cordon");
        pool.setDataSource(direct);
        pool.setMaximumPoolSize(POOL_SIZE);
        pool.setMinimumIdle(0);
        pool.setConnectionTimeout(CONNECT_SECONDS * 1000L);
        return new Sources(new Source(pool, probed.direct()), probed, pool);
    }

    boolean ownPool() {
        return pool != null;
    }

    @Override
    public void close() {
        if (pool != null) {
            pool.close();
        }
    }
}
