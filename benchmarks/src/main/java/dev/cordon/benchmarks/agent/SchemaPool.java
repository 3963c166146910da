package dev.cordon.benchmarks.agent;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** An application's pool, whose connections work in one schema. It opens them as they are needed. */
final class SchemaPool extends HikariDataSource {
    SchemaPool(String url, String schema, int size) throws SQLException {
        setJdbcUrl(url);
        setSchema(schema);
        setMaximumPoolSize(size);
        setMinimumIdle(1);
        execute("CREATE SCHEMA IF NOT EXISTS " + schema);
    }

    /** Opens all of its connections, so that none is opened while a clock runs. */
    void fill() throws SQLException {
        List<Connection> borrowed = new ArrayList<>();
        while (borrowed.size() < getMaximumPoolSize()) {
            borrowed.add(getConnection());
        }
        for (Connection connection : borrowed) {
            connection.close();
        }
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
