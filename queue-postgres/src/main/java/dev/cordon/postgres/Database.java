package dev.cordon.postgres;

import java.time.Duration;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;

/** Calls that borrow a connection for their duration. */
final class Database {
    private static final Duration NETWORK_TIMEOUT = Duration.ofMinutes(2);
    private static final Duration IDLE_LIMIT = Duration.ofSeconds(30);

    private final Jdbi jdbi;

    Database(DataSource dataSource, Schema schema) {
        this.jdbi = Sql.jdbi(new Borrower(dataSource, NETWORK_TIMEOUT), schema);
    }

    <T> T call(Function<Handle, T> work) {
        try (Handle handle = jdbi.open()) {
            try {
                return work.apply(handle);
            } catch (RuntimeException e) {
                if (SqlErrors.isReadOnlyServer(e)) {
                    Borrower.discard(handle.getConnection());
                }
                throw e;
            }
        } catch (JdbiException e) {
            throw SqlErrors.translate(e);
        }
    }

    <T> T transaction(Function<Handle, T> work) {
        return call(handle -> Sql.transaction(handle, IDLE_LIMIT, work));
    }
}
