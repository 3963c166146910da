package dev.cordon.postgres;

import java.sql.Connection;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** Where statements run: on a connection that is borrowed for them, or in the caller's transaction. */
interface Calls {
    /** For one statement in plain JDBC, which is spared the cost of a handle. */
    <T> T borrow(Function<Connection, T> work);

    /** Like {@link #borrow}, for a statement that inserts rows and reads none, and so is the same at every isolation level. */
    default <T> T insert(Function<Connection, T> work) {
        return borrow(work);
    }

    /** Gives the work the caller's transaction if the data source hands that out, and otherwise these same calls. */
    default <T> T joining(Function<Calls, T> work) {
        return work.apply(this);
    }

    /** For statements that need not commit together. */
    <T> T call(Function<Handle, T> work);

    <T> T transaction(Function<Handle, T> work);

    /** Whether locks last until a caller commits. That may be long, so none may be taken that a worker needs. */
    default boolean keepsLocks() {
        return false;
    }
}
