package dev.cordon.client;

import dev.cordon.Enqueued;
import dev.cordon.PayloadCodec;
import dev.cordon.Publisher;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.spi.Intake;
import dev.cordon.spi.NewTask;
import dev.cordon.text.Require;
import dev.cordon.text.Units;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Checks and encodes every task of a call before the store sees the first. */
record EncodingPublisher(Intake intake, PayloadCodec codec) implements Publisher {
    private static final int MAX_TASKS = 1_000_000;
    private static final long MAX_BYTES = 256L << 20;

    @Override
    public List<Enqueued> enqueueAll(List<? extends Task<?>> tasks) {
        Require.between("The number of tasks in one call", tasks.size(), 0, MAX_TASKS);
        List<NewTask> encoded = new ArrayList<>(tasks.size());
        long bytes = 0;
        for (Task<?> task : tasks) {
            byte[] payload = encode(task);
            String key = task.uniqueKey().orElse(null);
            bytes += payload.length + (key == null ? 0 : key.getBytes(StandardCharsets.UTF_8).length);
            if (bytes > MAX_BYTES) {
                throw new IllegalArgumentException(
                        "The first %d of %d tasks come to over %s, the limit for one call. Enqueue them in parts."
                                .formatted(encoded.size() + 1, tasks.size(), Units.size(MAX_BYTES)));
            }
            encoded.add(new NewTask(
                    task.queue(),
                    task.kind().name(),
                    task.priority(),
                    payload,
                    task.delay(),
                    task.runAt().orElse(null),
                    key));
        }
        return encoded.isEmpty() ? List.of() : intake.enqueue(encoded);
    }

    private <T> byte[] encode(Task<T> task) {
        TaskKind<T> kind = task.kind();
        PayloadBuffer buffer = new PayloadBuffer(kind);
        try {
            codec.encode(task.payload(), kind.payloadType(), buffer);
        } catch (IOException | RuntimeException e) {
            buffer.checkCap(); // The codec may have wrapped the buffer's refusal in anything.
            throw new IllegalArgumentException(
                    "Payload of \"%s\" cannot be encoded: %s".formatted(kind.name(), e.getMessage()), e);
        }
        buffer.checkCap();
        return buffer.toByteArray();
    }
}
