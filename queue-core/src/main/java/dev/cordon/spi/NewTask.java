package dev.cordon.spi;

import dev.cordon.UniqueKey;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A checked and encoded task. It is due at {@code runAt} if that is given, and otherwise after {@code delay}.
 *
 * @param aliases other names of its kind, under which its key is taken too
 * @param trace what each {@linkplain Dispatch.Load load} gives back; a task whose payload is replaced keeps its own
 */
@SuppressWarnings("ArrayRecordComponent") // Payloads are not copied on their way to the store.
public record NewTask(
        String queue,
        String kind,
        List<String> aliases,
        int priority,
        byte[] payload,
        Duration delay,
        @Nullable Instant runAt,
        @Nullable UniqueKey uniqueKey,
        @Nullable String flowKey,
        @Nullable String batch,
        @Nullable String trace) {}
