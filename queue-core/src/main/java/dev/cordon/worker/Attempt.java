package dev.cordon.worker;

import dev.cordon.PayloadCodec;
import java.io.IOException;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decodes a payload and calls its handler, once. */
final class Attempt<T> implements Supplier<Result> {
    private final Binding<T> binding;
    private final PayloadCodec codec;
    private final RunHandle run;

    /** Dropped once decoded, so that a long run does not hold its payload twice. */
    private byte @Nullable [] payload;

    Attempt(Binding<T> binding, PayloadCodec codec, RunHandle run, byte[] payload) {
        this.binding = binding;
        this.codec = codec;
        this.run = run;
        this.payload = payload;
    }

    @Override
    public Result get() {
        T decoded;
        try {
            decoded = decode();
        } catch (Throwable thrown) {
            return Result.ofDecoder(thrown);
        }
        try {
            binding.handler().handle(decoded, run);
            return Result.SUCCESS;
        } catch (Throwable thrown) {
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
