package dev.cordon.postgres.connection;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gets connections for Cordon's own use. Call {@link #connect} and {@link #connectOrJoin} inside one of the run methods. */
interface Connector {
    /** A connection that is in no transaction of the caller's. */
    Connection connect() throws SQLException;

    /** The connection of the caller's transaction if the data source hands that out, and otherwise as {@link #connect}. */
    default Acquired connectOrJoin() throws SQLException {
        return new Acquired(connect(), false);
    }

    /** The connection of the caller's transaction if the data source hands that out, and otherwise null. */
    default @Nullable Connection callersTransaction() throws SQLException {
        return null;
    }

    /**
     * Whether one thread may write for another. That is false unless it is known that no transaction, database, schema,
     * role or setting of a connection depends on the thread that asks for it.
     */
    default boolean isSameForAllThreads() {
        return false;
    }

    /** Runs work that begins by connecting. If this thread can only get the caller's connection, it runs on another. */
    default <T> T run(Supplier<T> work) {
        return work.get();
    }

    /** Runs work that opens a long-lived connection, on a thread that no connection is bound to. */
    default <T> T runDetached(Supplier<T> work) {
        return work.get();
    }

    /** Keeps a pool from handing out this connection again. It has been aborted, and is about to be closed. */
    default void evict(Connection connection) throws SQLException {}

    /** A joined connection is in the caller's transaction, and must not be committed, aborted or reconfigured. */
    record Acquired(Connection connection, boolean joined) {}
}
