package dev.cordon.postgres;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.postgresql.PGConnection;

/**
 * A data source, and what it was found to lead to.
 *
 * @param direct whether each connection has a server session to itself, as it does not behind a transaction pooler
 */
record Source(DataSource dataSource, boolean direct) {
    static Source probe(DataSource dataSource) {
        try (Connection connection = dataSource.getConnection()) {
            return new Source(dataSource, isDirect(connection));
        } catch (SQLException e) {
            throw SqlErrors.translate(e);
        }
    }

    /** A pooler makes up the process id that it reports on connecting. */
    static boolean isDirect(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT pg_backend_pid()")) {
            return row.next()
                    && row.getInt(1) == connection.unwrap(PGConnection.class).getBackendPID();
        }
    }
}
