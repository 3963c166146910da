package dev.cordon.encoding;

import dev.cordon.Task;
import dev.cordon.UniqueKey;
import dev.cordon.spi.Monitor;
import dev.cordon.spi.task.NewTask;
import dev.cordon.util.Require;
import dev.cordon.util.Units;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks and encodes all the tasks of one enqueue before the store sees the first, inside the enqueue's span. */
public record TaskEncoder(Encoder encoder, Monitor monitor) {
    /** The limit on the payloads and keys of one call. */
    public static final long MAX_BYTES = 256L << 20;

    private static final int MAX_TASKS = 1_000_000;

    /** Passes the encoded tasks to the store's call, and returns its result. */
    public <T> T enqueue(List<? extends Task<?>> tasks, Function<List<NewTask>, T> store) {
        if (tasks.isEmpty()) {
            return store.apply(List.of());
        }
        Require.between("The number of tasks in one call", tasks.size(), 0, MAX_TASKS);
        Task<?> first = tasks.get(0);
        Monitor.Span span = monitor.enqueueing(first.queue(), first.kind().name(), tasks.size());
        T result;
        try {
            result = store.apply(encode(tasks, span.trace()));
        } catch (RuntimeException | Error e) {
            span.end("failed", e);
            throw e;
        }
        span.end("succeeded", null);
        return result;
    }

    private List<NewTask> encode(List<? extends Task<?>> tasks, @Nullable String trace) {
        List<NewTask> encoded = new ArrayList<>(tasks.size());
        long bytes = 0;
        for (Task<?> task : tasks) {
            NewTask next = encoder.task(task, trace);
            UniqueKey key = next.uniqueKey();
            bytes += next.payload().length
                    + size(key == null ? null : key.value())
                    + size(next.flowKey())
                    + size(next.batch());
            encoded.add(next);
            if (bytes > MAX_BYTES) {
                throw new IllegalArgumentException(
                        "The first %s of %s tasks come to over %s, the limit for one call. Enqueue them in parts."
                                .formatted(encoded.size(), tasks.size(), Units.size(MAX_BYTES)));
            }
        }
        return encoded;
    }

    private static long size(@Nullable String text) {
        return text == null ? 0 : text.getBytes(StandardCharsets.UTF_8).length;
    }
}
