package dev.cordon.postgres.connection;

import java.sql.Connection;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** Runs statements on a borrowed connection, on a worker's connection, or in the caller's transaction. */
public interface SqlExecutor {
    /** Runs one statement in plain JDBC, which avoids the cost of a Jdbi handle. */
    <T> T withConnection(Function<Connection, T> work);

    /** Like {@link #withConnection}, for a statement that inserts rows and reads none, and so is the same at every isolation level. */
    default <T> T insert(Function<Connection, T> work) {
        return withConnection(work);
    }

    /**
     * Passes the work an executor for the caller's transaction if the data source hands that out, and otherwise this
     * one.
     */
    default <T> T joining(Function<SqlExecutor, T> work) {
        return work.apply(this);
    }

    /** For statements that need not commit together. */
    <T> T call(Function<Handle, T> work);

    <T> T transaction(Function<Handle, T> work);

    /** For one statement that is only correct at {@code READ COMMITTED}. */
    default <T> T callAtReadCommitted(Function<Handle, T> work) {
        return transaction(work);
    }

    /** Whether this is a caller's transaction. It may stay open for long, so it must take no lock that a worker needs. */
    default boolean isCallersTransaction() {
        return false;
    }
}
