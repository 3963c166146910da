package dev.cordon.postgres;

import dev.cordon.spi.TaskStore;

/** Gives tests the store beneath a queue, which users cannot reach. */
public final class BareStore {
    private BareStore() {}

    public static TaskStore open(String jdbcUrl, String schema) {
        return PostgresQueue.builder(jdbcUrl).schema(schema).buildStore();
    }
}
