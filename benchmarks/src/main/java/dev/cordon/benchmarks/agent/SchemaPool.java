package dev.cordon.benchmarks.agent;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Connections that work in one schema. */
final class SchemaPool extends HikariDataSource {
    SchemaPool(String url, String schema, int size) throws SQLException {
        setJdbcUrl(url);
        setSchema(schema);
        setMaximumPoolSize(size);
        execute("CREATE SCHEMA IF NOT EXISTS " + schema);
    }

    void execute(String sql) throws SQLException {
        try (Connection connection = getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    boolean finds(String query) throws SQLException {
        try (Connection connection = getConnection();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            return rows.next();
        }
    }
}
