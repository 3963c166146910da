package dev.cordon.testkit;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.postgresql.Driver;

/** A database that outlives the tests. Closing it drops the schemas that they used. */
final class ExternalDatabase implements TestDatabase {
    private final String jdbcUrl;
    private final List<String> schemas = new ArrayList<>();

    ExternalDatabase(String jdbcUrl) {
        if (Driver.parseURL(jdbcUrl, null) == null) {
            // The URL is left out because it may contain a password.
            throw new IllegalArgumentException("The test database's URL is not valid. "
                    + "Use jdbc:postgresql://host:port/database?user=name&password=secret");
        }
        this.jdbcUrl = jdbcUrl;
        try {
            dataSource().getConnection().close();
        } catch (SQLException e) {
            throw new IllegalStateException("Could not connect to the test database: " + e.getMessage(), e);
        }
    }

    @Override
    public String jdbcUrl() {
        return jdbcUrl;
    }

    @Override
    public synchronized String newSchema() {
        String schema = TestDatabase.super.newSchema();
        schemas.add(schema);
        return schema;
    }

    @Override
    public synchronized void close() {
        if (schemas.isEmpty()) {
            return;
        }
        try (Connection connection = dataSource().getConnection();
                Statement statement = connection.createStatement()) {
            // A transaction that a test left open must not hang the JVM's exit.
            statement.setQueryTimeout(30);
            // One transaction each: many schemas at once would overflow the server's lock table.
            for (var remaining = schemas.iterator(); remaining.hasNext(); remaining.remove()) {
                statement.execute("DROP SCHEMA IF EXISTS " + remaining.next() + " CASCADE");
            }
        } catch (SQLException e) {
            throw new IllegalStateException(
                    "Could not drop the test schemas %s. Drop them by hand.".formatted(schemas), e);
        }
    }
}
