package dev.cordon.postgres.connection;

import java.sql.Connection;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** Where statements run: on a connection that is borrowed for them, or in the caller's transaction. */
public interface SqlExecutor {
    /** For one statement in plain JDBC, which is spared the cost of a handle. */
    <T> T withConnection(Function<Connection, T> work);

    /** Like {@link #withConnection}, for a statement that inserts rows and reads none, and so is the same at every isolation level. */
    default <T> T insert(Function<Connection, T> work) {
        return withConnection(work);
    }

    /** Gives the work the caller's transaction if the data source hands that out, and otherwise these same calls. */
    default <T> T joining(Function<SqlExecutor, T> work) {
        return work.apply(this);
    }

    /** For statements that need not commit together. */
    <T> T call(Function<Handle, T> work);

    <T> T transaction(Function<Handle, T> work);

    /** Whether locks last until a caller commits. That may be long, so none may be taken that a worker needs. */
    default boolean isCallersTransaction() {
        return false;
    }
}
