package dev.cordon.spi;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A checked and encoded task. It is due at {@code runAt} if that is given, and otherwise after {@code delay}. */
@SuppressWarnings("ArrayRecordComponent") // Payloads are not copied on their way to the store.
public record NewTask(
        String queue,
        String kind,
        int priority,
        byte[] payload,
        Duration delay,
        @Nullable Instant runAt,
        @Nullable String uniqueKey) {}
