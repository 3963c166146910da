package dev.cordon.spring;

import dev.cordon.postgres.PostgresQueue;

/** A bean of this type can change the queue's settings, after {@code cordon.*} has been applied. */
@FunctionalInterface
public interface PostgresQueueCustomizer {
    void customize(PostgresQueue.Builder builder);
}
