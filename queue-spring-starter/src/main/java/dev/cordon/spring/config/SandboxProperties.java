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
 * @param processes Child JVMs at most, and so calls at once.
 * @param jvmOptions Further options for each child JVM.
 * @param idleTimeout How long a child JVM is kept without a call.
 * @param maxArgumentBytes Largest encoded argument of a call.
 * @param maxResultBytes Largest encoded result of a call.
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
                .with("max-argument-bytes", maxArgumentBytes, (sandbox, size) -> sandbox.maxArgumentBytes(size.toBytes()))
                .with("max-result-bytes", maxResultBytes, (sandbox, size) -> sandbox.maxResultBytes(size.toBytes()))
                .value();
    }
}
