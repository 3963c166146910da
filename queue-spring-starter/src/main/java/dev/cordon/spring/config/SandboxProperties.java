package dev.cordon.spring.config;

import dev.cordon.sandbox.Sandbox;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.unit.DataSize;

/**
 * The properties under {@code cordon.sandbox}. One that is not set keeps the default of {@link Sandbox.Builder}.
 *
 * @param heap Largest heap of each child JVM, as for -Xmx. 256m by default.
 * @param processes Child JVMs at most, and so calls at once. By default the number of processors, up to 4.
 * @param jvmOptions Further options for each child JVM.
 * @param idleTimeout How long a child JVM is kept without a call. 5m by default.
 * @param maxArgumentBytes Largest encoded argument of a call. 32MB by default.
 * @param maxResultBytes Largest encoded result of a call. 8MB by default.
 */
public record SandboxProperties(
        @Nullable String heap,
        @Nullable Integer processes,
        @Nullable List<String> jvmOptions,
        @Nullable Duration idleTimeout,
        @Nullable DataSize maxArgumentBytes,
        @Nullable DataSize maxResultBytes) {

    public Sandbox.Builder applyTo(Sandbox.Builder builder) {
        return new PropertyOverrides<>("cordon.sandbox", builder)
                .with("heap", heap, Sandbox.Builder::heap)
                .with("processes", processes, Sandbox.Builder::processes)
                .with("jvm-options", jvmOptions, (sandbox, all) -> sandbox.jvmOptions(all.toArray(String[]::new)))
                .with("idle-timeout", idleTimeout, Sandbox.Builder::idleTimeout)
                .with("max-argument-bytes", maxArgumentBytes, (sandbox, size) -> sandbox.maxArgumentBytes(bytes(size)))
                .with("max-result-bytes", maxResultBytes, (sandbox, size) -> sandbox.maxResultBytes(bytes(size)))
                .value();
    }

    /** A size beyond an int is also beyond the builder's limit, so the builder still refuses it. */
    private static int bytes(DataSize size) {
        return (int) Math.max(0, Math.min(size.toBytes(), Integer.MAX_VALUE));
    }
}
