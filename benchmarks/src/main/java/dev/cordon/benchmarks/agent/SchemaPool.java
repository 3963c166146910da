package dev.cordon.benchmarks.agent;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** An application's pool, whose connections work in one schema. It opens them as they are needed. */
final class SchemaPool implements AutoCloseable {
    /** Not a subclass, on which Cordon would share no commits. */
    private final HikariDataSource dataSource = new HikariDataSource();

    SchemaPool(String url, String schema, int size) throws SQLException {
        dataSource.setJdbcUrl(url);
        dataSource.setSchema(schema);
        dataSource.setMaximumPoolSize(size);
        dataSource.setMinimumIdle(1);
        execute("CREATE SCHEMA IF NOT EXISTS " + schema);
    }

    HikariDataSource dataSource() {
        return dataSource;
    }

    Connection getConnection() throws SQLException {
        return dataSource.getConnection();
    }

    @Override
    public void close() {
        dataSource.close();
    }

    /** Opens all of its connections, so that none is opened while a clock runs. */
    void fill() throws SQLException {
        List<Connection> borrowed = new ArrayList<>();
        while (borrowed.size() < dataSource.getMaximumPoolSize()) {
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

    /** The first column of a query's rows. */
    List<Long> numbers(String query) throws SQLException {
        try (Connection connection = getConnection();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            List<Long> numbers = new ArrayList<>();
            while (rows.next()) {
                numbers.add(rows.getLong(1));
            }
            return numbers;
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
