package dev.cordon.spring;

import dev.cordon.postgres.PostgresQueue;

/** A bean of this type has the last word on the queue's settings, after {@code cordon.*}. */
@FunctionalInterface
public interface PostgresQueueCustomizer {
    void customize(PostgresQueue.Builder builder);
}
