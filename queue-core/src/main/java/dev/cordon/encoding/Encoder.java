package dev.cordon.encoding;

import dev.cordon.KeyOrder;
import dev.cordon.Limits;
import dev.cordon.PayloadCodec;
import dev.cordon.PayloadTooLargeException;
import dev.cordon.Run;
import dev.cordon.Steps;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.TypeOf;
import dev.cordon.json.reflect.PayloadClasses;
import dev.cordon.spi.task.NewTask;
import dev.cordon.util.Printable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Encodes payloads, checkpoints and other values with a codec. It refuses a value over its size cap, and never buffers more than the
 * cap.
 */
public record Encoder(PayloadCodec codec) {
    private static final String STORE_ELSEWHERE = "Store the data elsewhere, and pass a reference to it.";

    public Encoder {
        codec = new RawPayloadCodec(codec);
    }

    /** What a value is for, as errors name it. */
    public enum Use {
        PAYLOAD("Payload of", "Enqueue a reference or a diff, or raise maxPayloadBytes on the kind."),
        CHECKPOINT("Checkpoint of", "Save a position, such as the last id that is done, and not the data."),
        STEP("The value of step", Encoder.STORE_ELSEWHERE),
        SIGNAL("Signal", Encoder.STORE_ELSEWHERE),
        RESULT("The result of", Encoder.STORE_ELSEWHERE);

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
                encode(
                        Use.PAYLOAD,
                        kind.name(),
                        kind.maxPayloadBytes(),
                        out -> codec.encode(task.payload(), kind.payloadType(), out)),
                task.delay(),
                task.runAt().orElse(null),
                task.expiresAfter().orElse(null),
                task.deadline().orElse(null),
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
        return encode(Use.CHECKPOINT, kind, Run.MAX_CHECKPOINT_BYTES, out -> codec.encode(type.cast(state), type, out));
    }

    /** Returns nothing if the checkpoint decodes to null. */
    public <C> Optional<C> decodeCheckpoint(byte[] saved, Class<C> type) {
        try {
            return Optional.ofNullable(codec.decode(saved, type));
        } catch (IOException e) {
            throw new UncheckedIOException("The checkpoint did not decode", e);
        }
    }

    /** Encodes the value of a step, a signal or a result. */
    public <T> byte[] value(Use use, String name, T value, TypeOf<T> type) {
        return encode(use, name, Run.MAX_VALUE_BYTES, out -> codec.encode(value, type, out));
    }

    /** The counterpart of {@link #value}. It also reads payloads. */
    public <T> T decode(Use use, String name, byte[] stored, TypeOf<T> type) {
        try {
            return Objects.requireNonNull(codec.decode(stored, type), "It is null.");
        } catch (IOException | RuntimeException e) {
            throw new IllegalStateException(
                    "%s %s does not decode as %s: %s"
                            .formatted(use.subject, Printable.quoted(name), type, e.getMessage()),
                    e);
        }
    }

    /** Refuses to read a task's values as those of another kind. */
    public static void requireKind(long taskId, String storedKind, TaskKind<?> kind) {
        if (!storedKind.equals(kind.name()) && !kind.aliases().contains(storedKind)) {
            throw new IllegalArgumentException(
                    "Task %s is of kind \"%s\", not \"%s\".".formatted(taskId, storedKind, kind));
        }
    }

    private interface Writing {
        void to(OutputStream out) throws IOException;
    }

    private static byte[] encode(Use use, String name, int cap, Writing writing) {
        CappedBuffer buffer = new CappedBuffer(cap);
        try {
            writing.to(buffer);
        } catch (IOException | RuntimeException e) {
            // The codec may have wrapped the buffer's exception in any other.
            if (!buffer.isOverCap()) {
                throw new IllegalArgumentException(
                        "%s \"%s\" cannot be encoded: %s"
                                .formatted(use.subject, Printable.line(name, Steps.MAX_NAME_LENGTH), e.getMessage()),
                        e);
            }
        }
        if (buffer.isOverCap()) {
            throw new PayloadTooLargeException("%s \"%s\" is %s. %s"
                    .formatted(use.subject, Printable.line(name, Steps.MAX_NAME_LENGTH), buffer.excess(), use.remedy));
        }
        return buffer.toByteArray();
    }
}
