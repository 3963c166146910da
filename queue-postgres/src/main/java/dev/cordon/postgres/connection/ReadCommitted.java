package dev.cordon.postgres.connection;

import dev.cordon.postgres.jdbc.SqlValues;
import java.time.Duration;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** Runs transactions at the isolation level that every statement here assumes, whatever the connection's default is. */
final class ReadCommitted {
    private ReadCommitted() {}

    static <T> T transaction(Handle handle, Function<Handle, T> work) {
        return handle.inTransaction(transaction -> {
            transaction.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
            return work.apply(transaction);
        });
    }

    /** If this process freezes during the transaction, the server frees its locks after the given time. */
    static <T> T transaction(Handle handle, Duration idleLimit, Function<Handle, T> work) {
        return transaction(handle, transaction -> {
            transaction.execute(
                    "SELECT set_config('idle_in_transaction_session_timeout', ?, true)", SqlValues.millis(idleLimit));
            return work.apply(transaction);
        });
    }
}
