package dev.cordon.spi.task;

import dev.cordon.UniqueKey;
import dev.cordon.spi.claim.LoadedTask;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A checked and encoded task. It is due at {@code runAt} if that is given, and otherwise after {@code delay}. It has at most one of
 * {@code expiresAfter} and {@code deadline}.
 *
 * @param aliases other names of its kind, under which its key is taken too
 * @param ordered whether the publisher's own settings of the kind have an order, and so it was checked against that
 * @param trace the trace that {@link LoadedTask} returns; a task whose payload is replaced keeps its own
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
        @Nullable Duration expiresAfter,
        @Nullable Instant deadline,
        @Nullable UniqueKey uniqueKey,
        @Nullable String flowKey,
        boolean ordered,
        @Nullable String batch,
        @Nullable String trace) {

    /**
     * Whether the store must check it against the order that workers have stored. A publisher that knows the order is trusted
     * with the kind's queue, or a release that moves the kind could not enqueue before its workers have started.
     */
    public boolean needsOrderCheck() {
        return flowKey != null && !ordered;
    }

    public boolean expires() {
        return expiresAfter != null || deadline != null;
    }
}
