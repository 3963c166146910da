package dev.cordon.postgres.jdbc;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.ColonPrefixSqlParser;
import org.jdbi.v3.core.statement.ParsedSql;

/**
 * Runs a query that every task passes through. Jdbi parses its named parameters once, and the driver binds them,
 * because binding through Jdbi takes longer than the server needs to claim one task.
 */
public final class DirectQuery {
    private final String sql;
    private final List<String> parameters;

    /** Reads a whole result. */
    public interface Reader<T> {
        T read(ResultSet rows) throws SQLException;
    }

    public DirectQuery(SchemaName schema, String sql) {
        ParsedSql parsed = new ColonPrefixSqlParser().parse(schema.rewrite(sql), null);
        this.sql = parsed.getSql();
        this.parameters = parsed.getParameters().getParameterNames();
    }

    public static long[] ids(Collection<Long> ids) {
        return ids.stream().mapToLong(Long::longValue).toArray();
    }

    /** Arguments are values that the driver knows, arrays among them. */
    public <T> T run(Handle handle, Map<String, Object> arguments, Reader<T> reader) {
        try (PreparedStatement statement = handle.getConnection().prepareStatement(sql)) {
            for (int i = 0; i < parameters.size(); i++) {
                statement.setObject(i + 1, arguments.get(parameters.get(i)));
            }
            try (ResultSet rows = statement.executeQuery()) {
                return reader.read(rows);
            }
        } catch (SQLException e) {
            throw SqlErrors.translate(e);
        }
    }
}
