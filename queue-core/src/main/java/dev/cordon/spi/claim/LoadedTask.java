package dev.cordon.spi.claim;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The payload of a claimed task, and the other stored values that its run needs.
 *
 * @param salt a random number, chosen when the task got this payload
 * @param flow the hash of its flow key
 * @param expiresIn the time until its deadline, after which its run must not start
 */
@SuppressWarnings("ArrayRecordComponent") // Payloads are not copied on their way to the handler.
public record LoadedTask(
        byte[] payload,
        long salt,
        @Nullable Instant fireTime,
        @Nullable String trace,
        long flow,
        boolean hasSteps,
        @Nullable Duration expiresIn) {}
