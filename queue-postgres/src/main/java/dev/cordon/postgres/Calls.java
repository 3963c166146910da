package dev.cordon.postgres;

import java.sql.Connection;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** Where statements run: on a connection that is borrowed for them, or in the caller's transaction. */
interface Calls {
    /** For one statement in plain JDBC, which is spared the cost of a handle. */
    <T> T borrow(Function<Connection, T> work);

    /** For statements that need not commit together. */
    <T> T call(Function<Handle, T> work);

    <T> T transaction(Function<Handle, T> work);

    /** Whether locks last until a caller commits. That may be long, so none may be taken that a worker needs. */
    default boolean keepsLocks() {
        return false;
    }
}
