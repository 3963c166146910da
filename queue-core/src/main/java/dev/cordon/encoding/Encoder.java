package dev.cordon.encoding;

import dev.cordon.KeyOrder;
import dev.cordon.Limits;
import dev.cordon.PayloadCodec;
import dev.cordon.PayloadTooLargeException;
import dev.cordon.Run;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.json.reflect.PayloadClasses;
import dev.cordon.spi.task.NewTask;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Encodes payloads and checkpoints with a codec. It refuses a value over its size cap, and never buffers more than the
 * cap.
 */
public record Encoder(PayloadCodec codec) {
    public Encoder {
        codec = new RawPayloadCodec(codec);
    }

    private enum Use {
        PAYLOAD("Payload", "Enqueue a reference or a diff, or raise maxPayloadBytes on the kind."),
        CHECKPOINT("Checkpoint", "Save a position, such as the last id that is done, and not the data.");

        private final String subject;
        private final String remedy;

        Use(String subject, String remedy) {
            this.subject = subject;
            this.remedy = remedy;
        }
    }

    public NewTask task(Task<?> task) {
        return task(task, null);
    }

    public <T> NewTask task(Task<T> task, @Nullable String trace) {
        TaskKind<T> kind = task.kind();
        requireCompatible(kind.limits(), task);
        return new NewTask(
                task.queue(),
                kind.name(),
                kind.aliases(),
                task.priority(),
                encode(Use.PAYLOAD, kind.name(), task.payload(), kind.payloadType(), kind.maxPayloadBytes()),
                task.delay(),
                task.runAt().orElse(null),
                task.uniqueKey().orElse(null),
                task.flowKey().orElse(null),
                kind.limits().order() != KeyOrder.ANY,
                task.batch().orElse(null),
                trace);
    }

    private static void requireCompatible(Limits limits, Task<?> task) {
        if (limits.arePerKey() && task.flowKey().isEmpty()) {
            throw new IllegalArgumentException(
                    "Kind \"%s\" has limits or an order per key, and this task has no key. Give it one with flowKey(key)."
                            .formatted(task.kind()));
        }
        if (limits.order() != KeyOrder.ANY
                && (task.priority() != 0 || !task.queue().equals(task.kind().queue()))) {
            throw new IllegalArgumentException(
                    "Tasks of \"%s\" run in the order of their keys, so one cannot have a priority or a queue of its own."
                            .formatted(task.kind()));
        }
    }

    public byte[] checkpoint(String kind, Object state) {
        return checkpoint(kind, state, PayloadClasses.declarable(state));
    }

    private <C> byte[] checkpoint(String kind, Object state, Class<C> type) {
        return encode(Use.CHECKPOINT, kind, type.cast(state), type, Run.MAX_CHECKPOINT_BYTES);
    }

    /** Returns nothing if the checkpoint decodes to null. */
    public <C> Optional<C> decodeCheckpoint(byte[] saved, Class<C> type) {
        try {
            return Optional.ofNullable(codec.decode(saved, type));
        } catch (IOException e) {
            throw new UncheckedIOException("The checkpoint did not decode", e);
        }
    }

    private <T> byte[] encode(Use use, String kind, T value, Class<T> type, int cap) {
        CappedBuffer buffer = new CappedBuffer(cap);
        try {
            codec.encode(value, type, buffer);
        } catch (IOException | RuntimeException e) {
            // The codec may have wrapped the buffer's exception in any other.
            if (!buffer.isOverCap()) {
                throw new IllegalArgumentException(
                        "%s of \"%s\" cannot be encoded: %s".formatted(use.subject, kind, e.getMessage()), e);
            }
        }
        if (buffer.isOverCap()) {
            throw new PayloadTooLargeException(
                    "%s of \"%s\" is %s. %s".formatted(use.subject, kind, buffer.excess(), use.remedy));
        }
        return buffer.toByteArray();
    }
}
