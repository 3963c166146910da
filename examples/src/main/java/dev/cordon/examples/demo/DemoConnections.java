package dev.cordon.examples.demo;

import com.zaxxer.hikari.HikariDataSource;
import dev.cordon.WorkQueue;
import dev.cordon.postgres.PostgresQueue;
import org.jdbi.v3.core.Jdbi;

/** The demo's own connections to its database. */
final class DemoConnections implements AutoCloseable {
    private final HikariDataSource pool = new HikariDataSource();

    final String jdbcUrl;
    final Jdbi jdbi;
    final WorkQueue queue;

    DemoConnections(String jdbcUrl) {
        this.jdbcUrl = jdbcUrl;
        pool.setJdbcUrl(jdbcUrl);
        jdbi = Jdbi.create(pool);
        queue = PostgresQueue.builder(pool).build();
    }

    @Override
    public void close() {
        try (pool) {
            queue.close();
        }
    }
}
