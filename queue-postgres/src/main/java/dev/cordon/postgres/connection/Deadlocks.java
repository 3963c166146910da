package dev.cordon.postgres.connection;

import dev.cordon.StoreException;
import dev.cordon.postgres.jdbc.SqlErrors;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Retries after deadlocks. A caller's transaction may lock keys, tasks and batches in any order, so any call that waits
 * for one can deadlock with it.
 */
public final class Deadlocks {
    private static final int TRIES = 10;

    private Deadlocks() {}

    /**
     * Repeats work that the server has rolled back to end a deadlock.
     *
     * @param ownCommit whether the work was a transaction of Cordon's own. It is asked only after a deadlock.
     */
    public static <T> T retrying(Supplier<T> work, BooleanSupplier ownCommit) {
        for (int tries = 1; ; tries++) {
            try {
                return work.get();
            } catch (StoreException e) {
                if (tries == TRIES || !SqlErrors.isDeadlock(e) || !ownCommit.getAsBoolean()) {
                    throw e;
                }
            }
        }
    }
}
