package dev.cordon.spi;

import java.sql.Connection;
import java.time.Duration;

/**
 * Stores tasks, with its operations split by role. Every method is atomic, takes its times from the store's own clock,
 * and throws {@link dev.cordon.StoreException} on failure, in which case it may or may not have taken effect.
 */
public interface TaskStore extends ClientStore, AutoCloseable {
    /** The same operations in the caller's transaction. However long that stays open, it must block no worker. */
    ClientStore within(Connection connection);

    /** Connects for one worker. No call on it may hang for much longer than the lease. */
    WorkerSession openSession(Duration lease);

    @Override
    void close();
}
