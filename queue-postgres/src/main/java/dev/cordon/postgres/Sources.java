package dev.cordon.postgres;

import com.zaxxer.hikari.HikariDataSource;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Where connections come from.
 *
 * @param shared for calls that borrow one briefly
 * @param forWorkers for those that a worker keeps
 * @param pool the pool behind the shared source, if Cordon made it
 */
record Sources(Source shared, Source forWorkers, @Nullable HikariDataSource pool) implements AutoCloseable {
    private static final int POOL_SIZE = 10;

    static Sources of(DataSource dataSource) {
        Source source = Source.probe(dataSource);
        return new Sources(source, source, null);
    }

    Sources withWorkersOn(@Nullable DataSource dataSource) {
        return dataSource == null ? this : new Sources(shared, Source.probe(dataSource), pool);
    }

    /** Workers connect past the pool, so that they neither shrink it nor wait for it. */
    static Sources at(String jdbcUrl) {
        UrlSource direct = new UrlSource(jdbcUrl.strip());
        Source probed = Source.probe(direct);
        HikariDataSource pool = new HikariDataSource();
        pool.setPoolName("cordon");
        pool.setDataSource(direct);
        pool.setMaximumPoolSize(POOL_SIZE);
        pool.setMinimumIdle(0);
        // The pool also writes this back to the source, as its login timeout.
        pool.setConnectionTimeout(direct.getLoginTimeout() * 1000L);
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
