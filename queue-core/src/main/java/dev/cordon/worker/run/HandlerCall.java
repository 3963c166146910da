package dev.cordon.worker.run;

import dev.cordon.PayloadCodec;
import dev.cordon.TaskKind;
import dev.cordon.spi.Monitor;
import dev.cordon.spi.claim.LoadedTask;
import dev.cordon.worker.log.TaskMdc;
import dev.cordon.worker.state.HandlerBinding;
import java.io.IOException;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decodes a payload and calls its handler, once. */
final class HandlerCall<T> implements Supplier<HandlerResult> {
    private final HandlerBinding.OneByOne<T> binding;
    private final PayloadCodec codec;
    private final Monitor monitor;
    private final RunHandle run;
    private final @Nullable String trace;

    /** Cleared once decoded, so that a long run does not keep two copies of its payload. */
    private byte @Nullable [] payload;

    private @Nullable Throwable error;

    HandlerCall(
            HandlerBinding.OneByOne<T> binding, PayloadCodec codec, Monitor monitor, RunHandle run, LoadedTask loaded) {
        this.binding = binding;
        this.codec = codec;
        this.run = run;
        this.monitor = monitor;
        this.trace = loaded.trace();
        this.payload = loaded.payload();
    }

    @Override
    public HandlerResult get() {
        ThreadState before = ThreadState.clear();
        TaskMdc.enter(run.taskId(), run.kind());
        Monitor.Span span = Monitor.Span.NONE;
        HandlerResult result = HandlerResult.OUT_OF_MEMORY;
        try {
            span = monitor.running(run, trace);
            result = run.conclude(decodeAndHandle());
            return result;
        } finally {
            run.close();
            span.end(run.outcome(result.outcome()).word(), result.outcome().isPause() ? null : error);
            error = null;
            before.restore();
        }
    }

    private HandlerResult decodeAndHandle() {
        T decoded;
        try {
            decoded = decode();
        } catch (Throwable thrown) {
            error = thrown;
            return HandlerResult.ofDecoder(thrown);
        }
        try {
            binding.handler().handle(decoded, run);
            return HandlerResult.SUCCESS;
        } catch (Throwable thrown) {
            error = thrown;
            return HandlerResult.ofHandler(thrown);
        }
    }

    private T decode() throws IOException {
        byte[] bytes = Objects.requireNonNull(payload);
        payload = null;
        return decode(codec, bytes, binding.kind());
    }

    static <T> T decode(PayloadCodec codec, byte[] payload, TaskKind<T> kind) throws IOException {
        return Objects.requireNonNull(codec.decode(payload, kind.payloadType()), "It is null");
    }
}
