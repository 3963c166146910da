package dev.cordon.it.support;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;

/** Runs SQL as a person at a prompt would, with the schema's name in place of "cordon". */
public record Psql(DataSource dataSource, String schema) {
    /** The first column of each row, as text. */
    public List<String> run(String sql) {
        try (Connection connection = dataSource.getConnection()) {
            return run(connection, sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    public List<String> run(Connection connection, String sql) throws SQLException {
        List<String> values = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            if (statement.execute(sql.replaceAll("\\bcordon\\b", schema))) {
                ResultSet rows = statement.getResultSet();
                while (rows.next()) {
                    values.add(rows.getString(1));
                }
            }
        }
        return values;
    }

    public String value(String sql) {
        return run(sql).get(0);
    }

    public long number(String sql) {
        return Long.parseLong(value(sql));
    }
}
