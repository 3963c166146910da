package dev.cordon.testkit;

import dev.cordon.Handler;
import dev.cordon.JacksonCodec;
import dev.cordon.PayloadCodec;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.encoding.Encoder;
import dev.cordon.spi.InternalPackages;
import dev.cordon.testkit.process.JavaCommand;
import dev.cordon.util.Require;
import dev.cordon.util.Units;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Runs one handler on one payload in a JVM of its own, to learn whether that input really kills a worker. No database
 * is involved.
 *
 * <pre>{@code
 * ForkResult result = Fork.of(FETCH.task(hugePage), (fetch, run) -> new Crawler().visit(fetch.url()))
 *         .heap("64m")
 *         .run();
 * assertTrue(result.died(), result::toString);
 * }</pre>
 *
 * <p>The payload is encoded here and decoded there, as a queue would, so one that kills the decoder is found too. The
 * JVM has this one's class path, and runs with {@code -XX:+ExitOnOutOfMemoryError}, as a worker should.
 */
public final class Fork<T> {
    static {
        InternalPackages.exportTo(Fork.class.getModule());
    }

    private static final Duration DEFAULT_LIMIT = Duration.ofMinutes(1);
    private static final Duration START_LIMIT = Duration.ofMinutes(2);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(20);

    private final Task<T> task;
    private final PortableHandler<? super T> handler;
    private final List<String> jvmOptions = new ArrayList<>();
    private String heap = "64m";
    private CodecFactory codec = JacksonCodec::new;
    private Duration timeout;

    /**
     * A handler that can be sent to another JVM: a lambda or method reference that captures only serializable values.
     * The class in which it is written is initialised there.
     */
    @FunctionalInterface
    public interface PortableHandler<T> extends Handler<T>, Serializable {}

    /** Makes the codec, once in each JVM. */
    @FunctionalInterface
    public interface CodecFactory extends Supplier<PayloadCodec>, Serializable {}

    private Fork(Task<T> task, PortableHandler<? super T> handler) {
        this.task = task;
        this.handler = Objects.requireNonNull(handler, "handler");
        this.timeout = Collections.min(List.of(task.kind().timeout(), DEFAULT_LIMIT));
    }

    public static <T> Fork<T> of(Task<T> task, PortableHandler<? super T> handler) {
        return new Fork<>(task, handler);
    }

    /** The heap limit as {@code -Xmx} takes it: {@code "64m"} by default. */
    public Fork<T> heap(String size) {
        this.heap = JavaCommand.checkedHeap(size);
        return this;
    }

    /** Adds JVM options, such as the collector that production uses. The default is the serial one. */
    public Fork<T> jvmOptions(String... options) {
        jvmOptions.addAll(List.of(options));
        return this;
    }

    /** How long the decoder and the handler may take: by default a minute, or the kind's timeout if that is shorter. */
    public Fork<T> timeout(Duration limit) {
        this.timeout = Require.positive("timeout", limit);
        return this;
    }

    /** For a queue that does not use the default codec. */
    public Fork<T> codec(CodecFactory codec) {
        this.codec = Objects.requireNonNull(codec, "codec");
        return this;
    }

    /**
     * Starts the JVM, and returns when it has ended.
     *
     * @throws IllegalArgumentException if the payload cannot be enqueued, or the handler cannot be sent
     * @throws IllegalStateException if the JVM fails before it reads the payload
     * @throws InterruptedException if this thread is interrupted; the JVM is killed first
     */
    public ForkResult run() throws InterruptedException {
        byte[] payload = new Encoder(codec.get()).task(task).payload();
        TaskKind<T> kind = task.kind();
        try (ForkFiles files = ForkFiles.create()) {
            files.send(new ForkedJvm.Job<>(kind.name(), task.queue(), kind.payloadType(), codec, handler), payload);
            boolean ended;
            Supervisor child = Supervisor.of(ForkedJvm.class)
                    .heap(heap)
                    .jvmOptions(jvmOptions.toArray(String[]::new))
                    .maxRestarts(0)
                    .arguments(files.directory().toString())
                    .log(files.log())
                    .start();
            try (child) {
                awaitStart(child, files);
                ended = child.awaitEnd(timeout);
            }
            return result(files, ended, child.exitCodes().get(0));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void awaitStart(Supervisor child, ForkFiles files) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + START_LIMIT.toNanos();
        boolean failed = false;
        while (!files.hasStarted()) {
            if (failed) {
                throw new IllegalStateException(
                        "The forked JVM never got as far as the payload. Check its heap and options. Its output:\n"
                                + files.output());
            }
            failed = child.awaitEnd(POLL_INTERVAL) || System.nanoTime() - deadline > 0;
        }
    }

    private ForkResult result(ForkFiles files, boolean ended, int exitCode) throws IOException {
        String output = files.output();
        ForkedJvm.Report report = files.report()
                .orElseGet(() -> ended
                        ? ForkedJvm.Report.ofDeath(exitCode, output)
                        : new ForkedJvm.Report(
                                ForkResult.Outcome.TIMED_OUT, "It was killed after " + Units.time(timeout) + "."));
        return new ForkResult(report.outcome(), report.detail(), output);
    }
}
