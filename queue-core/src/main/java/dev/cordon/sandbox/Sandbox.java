package dev.cordon.sandbox;

import dev.cordon.JacksonCodec;
import dev.cordon.PayloadCodec;
import dev.cordon.sandbox.call.CallClient;
import dev.cordon.sandbox.call.CallOutcome;
import dev.cordon.sandbox.call.CallServer;
import dev.cordon.sandbox.call.StaticFunction;
import dev.cordon.sandbox.pool.ChildPool;
import dev.cordon.sandbox.pool.MemoryBudget;
import dev.cordon.sandbox.pool.NoChildException;
import dev.cordon.sandbox.process.ChildEndedException;
import dev.cordon.sandbox.process.HeapSize;
import dev.cordon.sandbox.process.JvmCommand;
import dev.cordon.sandbox.process.Message;
import dev.cordon.util.Printable;
import dev.cordon.util.Require;
import dev.cordon.util.Units;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Calls static methods in a pool of child JVMs, each with its own heap. A call that fills the heap, crashes or never returns then
 * ends a child, and not the worker.
 *
 * <pre>{@code
 * Sandbox sandbox = Sandbox.builder().heap("256m").processes(4).build();
 *
 * worker.handle(EXTRACT, (upload, run) -> {
 *     Text text = sandbox.call(Pdf::extract, upload);
 *     documents.save(upload.id(), text);
 * });
 * }</pre>
 *
 * <p>A child runs one call at a time, and is reused. It has this JVM's user, files, environment and network, so it is no defence
 * against malicious code. Safe for use by many threads.
 */
public final class Sandbox implements AutoCloseable {
    private final HeapSize heap;
    private final CallClient client;
    private final ChildPool pool;
    private final MemoryBudget memory;

    /** A reference to a static method, or a lambda that captures nothing. */
    @FunctionalInterface
    public interface Function<A extends @Nullable Object, R extends @Nullable Object, X extends Exception>
            extends Serializable {
        R apply(A argument) throws X;
    }

    /** A {@link Function} without a result. */
    @FunctionalInterface
    public interface Procedure<A extends @Nullable Object, X extends Exception> extends Serializable {
        void accept(A argument) throws X;
    }

    /** Makes the codec, once in each JVM. It may capture only serializable values, and its class is initialised in each child. */
    @FunctionalInterface
    public interface CodecFactory extends Supplier<PayloadCodec>, Serializable {}

    private Sandbox(Builder builder) {
        heap = builder.heap;
        client = new CallClient(builder.codec, builder.maxArgumentBytes, builder.maxResultBytes);
        List<String> command = JvmCommand.of(CallServer.class, builder.allJvmOptions());
        pool = new ChildPool(command, client.setUp(), builder.processes, builder.idleTimeout);
        memory = new MemoryBudget(heap, builder.processes);
    }

    public static Builder builder() {
        return new Builder();
    }

    /**
     * Calls the function in a child, and waits for a free one if need be. That wait, and the start of a child, do not count towards the
     * timeout of a run on this thread. If a child that earlier calls have used dies, the function
     * is called once more, in a new child.
     *
     * @throws X what the function threw, with the child's stack trace
     * @throws SandboxCrashException if the call killed a new child
     * @throws SandboxUnavailableException if no child can be started, or the sandbox is closed
     * @throws IllegalArgumentException if the function, its argument or its result cannot be sent, or is over its limit
     * @throws InterruptedException if this thread is interrupted; a child that is running the call is killed first
     */
    @SuppressWarnings({"unchecked", "NullAway"})
    public <A extends @Nullable Object, R extends @Nullable Object, X extends Exception> R call(
            Function<A, R, X> function, A argument) throws X, InterruptedException {
        return (R) this.<X>invoke(StaticFunction.of(function, false), argument);
    }

    /** As {@link #call}, for a method that returns nothing, or whose result is not needed. */
    public <A extends @Nullable Object, X extends Exception> void run(Procedure<A, X> procedure, A argument)
            throws X, InterruptedException {
        this.<X>invoke(StaticFunction.of(procedure, true), argument);
    }

    /** The cast to X is not checked, so it passes whatever the function threw. */
    @SuppressWarnings("unchecked")
    private <X extends Throwable> @Nullable Object invoke(StaticFunction function, @Nullable Object argument)
            throws X, InterruptedException {
        CallOutcome outcome;
        try {
            outcome = pool.run(() -> {
                Message request = client.request(function, argument);
                return child -> client.call(child, function, request);
            });
        } catch (ChildEndedException e) {
            throw crash(function, e);
        } catch (NoChildException e) {
            throw new SandboxUnavailableException(Objects.requireNonNull(e.getMessage()), e.getCause());
        }
        if (outcome instanceof CallOutcome.Threw threw) {
            throw (X) threw.thrown();
        }
        if (outcome instanceof CallOutcome.NotFound notFound) {
            throw new SandboxUnavailableException(
                    "A child JVM cannot load %s: %s. Put its class on the class path or the module path."
                            .formatted(function.name(), notFound.cause()),
                    null);
        }
        return ((CallOutcome.Returned) outcome).result();
    }

    private SandboxCrashException crash(StaticFunction function, ChildEndedException end) {
        String error = end.outOfMemoryError();
        return error != null
                ? new SandboxCrashException(
                        SandboxCrashException.Reason.OUT_OF_MEMORY,
                        "%s ran out of memory in a child JVM with a heap of %s (%s)."
                                .formatted(
                                        function.name(),
                                        Units.size(heap.bytes()),
                                        error.replaceFirst("^java.lang.OutOfMemoryError: ", "")),
                        end.output())
                : new SandboxCrashException(
                        SandboxCrashException.Reason.EXITED,
                        "The child JVM that ran %s %s.".formatted(function.name(), end.getMessage()),
                        end.output());
    }

    /** Kills all children. Calls that are running or waiting, and later ones, throw {@link SandboxUnavailableException}. */
    @Override
    public void close() {
        pool.close();
        memory.close();
    }

    /** The settings of a sandbox. */
    public static final class Builder {
        private static final int MAX_PROCESSES = 1024;
        private static final int MAX_VALUE_BYTES = 1 << 30;

        private final List<String> jvmOptions = new ArrayList<>();
        private HeapSize heap = HeapSize.parse("256m");
        private int processes = Math.min(4, Runtime.getRuntime().availableProcessors());
        private CodecFactory codec = JacksonCodec::new;
        private Duration idleTimeout = Duration.ofMinutes(5);
        private int maxArgumentBytes = 32 << 20;
        private int maxResultBytes = 8 << 20;

        private Builder() {}

        /** Each child's heap limit, as {@code -Xmx} takes it. The default is {@code "256m"}. */
        public Builder heap(String size) {
            this.heap = HeapSize.parse(size);
            return this;
        }

        /** The most children, and so the most calls at once. The default is the number of processors, up to 4. */
        public Builder processes(int processes) {
            this.processes = Require.between("processes", processes, 1, MAX_PROCESSES);
            return this;
        }

        /**
         * Adds JVM options, such as system properties. They override the defaults: the serial collector, 64 MiB of direct memory,
         * 256 MiB of metaspace, an equal share of the processors, and no files after a native crash.
         */
        public Builder jvmOptions(String... options) {
            for (String option : options) {
                if (option.matches("-Xmx.*|-XX:MaxHeapSize=.*")) {
                    throw new IllegalArgumentException("JVM option %s sets the heap. Use the sandbox's heap setting."
                            .formatted(Printable.quoted(option)));
                }
                if (!option.startsWith("-")) {
                    throw new IllegalArgumentException(
                            "JVM option %s does not start with a dash. Write each as one word, like --add-modules=java.sql."
                                    .formatted(Printable.quoted(option)));
                }
            }
            jvmOptions.addAll(List.of(options));
            return this;
        }

        /** Encodes arguments and results other than {@code byte[]} and {@code String}. The default is {@link JacksonCodec}. */
        public Builder codec(CodecFactory codec) {
            this.codec = Objects.requireNonNull(codec, "codec");
            return this;
        }

        /** How long a child may be idle before it is ended. The default is 5 minutes. */
        public Builder idleTimeout(Duration timeout) {
            this.idleTimeout = Require.positive("idleTimeout", timeout);
            return this;
        }

        /** The limit of an encoded argument. The default is 32 MiB. */
        public Builder maxArgumentBytes(int bytes) {
            this.maxArgumentBytes = Require.between("maxArgumentBytes", bytes, 1, MAX_VALUE_BYTES);
            return this;
        }

        /** The limit of an encoded result, which is decoded in this JVM's heap. The default is 8 MiB. */
        public Builder maxResultBytes(int bytes) {
            this.maxResultBytes = Require.between("maxResultBytes", bytes, 1, MAX_VALUE_BYTES);
            return this;
        }

        /**
         * Starts no child: calls do that. It logs a warning if all heaps together cannot fit the container.
         *
         * @throws IllegalArgumentException if the codec's factory cannot be sent to a child
         */
        public Sandbox build() {
            return new Sandbox(this);
        }

        private List<String> allJvmOptions() {
            List<String> options = new ArrayList<>(List.of(
                    heap.option(),
                    "-XX:MaxDirectMemorySize=64m",
                    "-XX:MaxMetaspaceSize=256m",
                    "-XX:ActiveProcessorCount="
                            + Math.max(1, Runtime.getRuntime().availableProcessors() / processes),
                    // Inputs that crash the JVM must not fill the disk. The summary of a crash is still printed.
                    "-XX:-CreateCoredumpOnCrash",
                    "-XX:ErrorFile=" + ProcessBuilder.Redirect.DISCARD.file()));
            options.addAll(jvmOptions);
            return options;
        }
    }
}
