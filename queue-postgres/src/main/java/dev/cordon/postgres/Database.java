package dev.cordon.postgres;

import dev.cordon.StoreException;
import java.time.Duration;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;

/** Calls that borrow a connection for their duration. */
final class Database {
    private static final Duration NETWORK_TIMEOUT = Duration.ofMinutes(2);
    private static final Duration IDLE_LIMIT = Duration.ofSeconds(30);

    private static final int TRIES = 3;

    private final Jdbi jdbi;

    Database(Source source, Schema schema) {
        this.jdbi = Sql.jdbi(new Borrower(source, NETWORK_TIMEOUT), schema);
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

    /** Two operators can reach a schedule and its tick in opposite orders, so a deadlock is tried again. */
    <T> T transaction(Function<Handle, T> work) {
        for (int tries = 1; ; tries++) {
            try {
                return call(handle -> Sql.transaction(handle, IDLE_LIMIT, work));
            } catch (StoreException e) {
                if (tries == TRIES || !SqlErrors.isDeadlock(e)) {
                    throw e;
                }
            }
        }
    }
}
