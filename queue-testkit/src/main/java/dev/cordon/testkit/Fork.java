package dev.cordon.testkit;

import dev.cordon.Handler;
import dev.cordon.JacksonCodec;
import dev.cordon.PayloadCodec;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.encoding.Encoder;
import dev.cordon.sandbox.process.ChildEndedException;
import dev.cordon.sandbox.process.ChildJvm;
import dev.cordon.sandbox.process.HeapSize;
import dev.cordon.sandbox.process.Message;
import dev.cordon.sandbox.process.SerializedCode;
import dev.cordon.spi.InternalPackages;
import dev.cordon.testkit.ForkResult.Outcome;
import dev.cordon.testkit.process.TestJvmCommand;
import dev.cordon.util.DaemonThreads;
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
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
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
    private static final int MAX_REPORT_BYTES = 64 * 1024;

    private final Task<T> task;
    private final PortableHandler<? super T> handler;
    private final List<String> jvmOptions = new ArrayList<>();
    private HeapSize heap = HeapSize.parse("64m");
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
        this.heap = HeapSize.parse(size);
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
        byte[] job = SerializedCode.write(
                new ForkedJob<>(kind.name(), task.queue(), kind.payloadType(), codec, handler),
                "The handler or codec captures a %s, which cannot be sent to another JVM. Create what it needs "
                        + "inside the lambda, and copy the test's fields to local variables.");
        List<String> options = new ArrayList<>(List.of(heap.option()));
        options.addAll(jvmOptions);
        try (ChildJvm child = ChildJvm.launch(
                TestJvmCommand.of(ForkedJob.class, options), Message.ofBytes(Message.Type.SET_UP, job))) {
            child.awaitReady();
            return result(child, payload);
        } catch (ChildEndedException e) {
            throw new IllegalStateException(
                    "The forked JVM never got as far as the payload. Check its heap and options. Its output:\n"
                            + e.output(),
                    e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private ForkResult result(ChildJvm child, byte[] payload) throws IOException, InterruptedException {
        var exchange =
                new FutureTask<>(() -> child.exchange(Message.ofBytes(Message.Type.CALL, payload), MAX_REPORT_BYTES));
        DaemonThreads.create("cordon-fork", exchange).start();
        try {
            Message report = exchange.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
            return end(child, Outcome.valueOf(report.text(0)), report.text(1));
        } catch (TimeoutException e) {
            return end(child, Outcome.TIMED_OUT, "It was killed after " + Units.time(timeout) + ".");
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof ChildEndedException death)) {
                throw new IllegalStateException(e);
            }
            String error = death.outOfMemoryError();
            return error != null
                    ? new ForkResult(Outcome.OUT_OF_MEMORY, error, death.output())
                    : new ForkResult(Outcome.EXITED, "The JVM " + death.getMessage() + ".", death.output());
        }
    }

    private static ForkResult end(ChildJvm child, Outcome outcome, String detail) {
        child.close();
        return new ForkResult(outcome, detail, child.output());
    }
}
