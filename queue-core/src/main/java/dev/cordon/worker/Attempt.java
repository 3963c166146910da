package dev.cordon.worker;

import dev.cordon.PayloadCodec;
import dev.cordon.spi.Monitor;
import dev.cordon.spi.claim.LoadedTask;
import java.io.IOException;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decodes a payload and calls its handler, once. */
final class Attempt<T> implements Supplier<Result> {
    private final Binding<T> binding;
    private final PayloadCodec codec;
    private final Monitor monitor;
    private final RunHandle run;
    private final @Nullable String trace;

    /** Dropped once decoded, so that a long run does not hold its payload twice. */
    private byte @Nullable [] payload;

    private @Nullable Throwable error;

    Attempt(Binding<T> binding, PayloadCodec codec, Monitor monitor, RunHandle run, LoadedTask load) {
        this.binding = binding;
        this.codec = codec;
        this.run = run;
        this.monitor = monitor;
        this.trace = load.trace();
        this.payload = load.payload();
    }

    @Override
    public Result get() {
        ThreadState before = ThreadState.clear();
        TaskMdc.enter(run.taskId(), run.kind());
        Monitor.Span span = Monitor.Span.NONE;
        Result result = Result.OUT_OF_MEMORY;
        try {
            span = monitor.running(run, trace);
            result = decodeAndHandle();
            return result;
        } finally {
            span.end(run.outcome(result.outcome()).word(), result.outcome() == Outcome.SNOOZED ? null : error);
            error = null;
            before.restore();
        }
    }

    private Result decodeAndHandle() {
        T decoded;
        try {
            decoded = decode();
        } catch (Throwable thrown) {
            error = thrown;
            return Result.ofDecoder(thrown);
        }
        try {
            binding.handler().handle(decoded, run);
            return Result.SUCCESS;
        } catch (Throwable thrown) {
            error = thrown;
            return Result.ofHandler(thrown);
        } finally {
            run.close();
        }
    }

    private T decode() throws IOException {
        byte[] bytes = Objects.requireNonNull(payload);
        payload = null;
        return Objects.requireNonNull(codec.decode(bytes, binding.kind().payloadType()), "It is null");
    }
}
