package dev.cordon.sandbox.process;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cordon.util.DaemonThreads;
import dev.cordon.util.Units;
import java.io.Closeable;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.channels.SocketChannel;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A JVM that this one has started, whose main method calls {@link ParentJvm#serve}. One thread at a time may talk to it, and any
 * may close it.
 */
public final class ChildJvm implements AutoCloseable {
    /** They could give the child this JVM's agents, ports and heap size. */
    private static final List<String> OPTION_VARIABLES =
            List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

    private static final Duration START_LIMIT = Duration.ofMinutes(2);

    /** How long a child may take to exit once it was killed, or has closed its socket. */
    private static final long EXIT_MILLIS = 5000;

    /** How long its output may take to end after that. A process that the child started can keep the pipe open. */
    private static final long OUTPUT_MILLIS = 1000;

    /** Windows takes 32,767 characters. */
    private static final int MAX_COMMAND_LENGTH = 30_000;

    private final PrivateSocket listener;
    private final Process process;
    private final OutputTail output = new OutputTail();
    private final Thread outputReader;
    private final CompletableFuture<MessageChannel> ready = new CompletableFuture<>();
    private volatile @Nullable SocketChannel socket;
    private volatile boolean closed;

    private ChildJvm(PrivateSocket listener, Process process) {
        this.listener = listener;
        this.process = process;
        this.outputReader = DaemonThreads.create("cordon-child-output-" + process.pid(), () -> {
            output.readFrom(process);
            // Ends the wait for a child that died before it connected.
            listener.close();
        });
    }

    /** Returns at once. The child is sent the message, and answers it when it is ready. */
    public static ChildJvm launch(List<String> command, Message setUp) throws IOException {
        PrivateSocket listener = new PrivateSocket();
        ChildJvm child = null;
        try {
            ProcessBuilder builder = new ProcessBuilder(withSocket(command, listener.path())).redirectErrorStream(true);
            builder.environment().keySet().removeAll(OPTION_VARIABLES);
            child = new ChildJvm(listener, builder.start());
            child.startThreads(setUp);
            return child;
        } catch (IOException | RuntimeException | Error e) {
            listener.close();
            if (child != null) {
                child.close();
            }
            throw e;
        }
    }

    /** Moves a long command to a file of arguments. */
    private static List<String> withSocket(List<String> command, Path socket) throws IOException {
        List<String> whole = new ArrayList<>(command);
        whole.add(socket.toString());
        if (String.join(" ", whole).length() <= MAX_COMMAND_LENGTH) {
            return whole;
        }
        List<String> quoted = whole.stream()
                .skip(1)
                .map(argument -> '"' + argument.replace("\\", "\\\\").replace("\"", "\\\"") + '"')
                .toList();
        Charset charset = Charset.forName(System.getProperty("native.encoding"));
        return List.of(whole.get(0), "@" + Files.write(socket.resolveSibling("arguments"), quoted, charset));
    }

    /** The set-up has its own thread, so that a caller who stops waiting does not end it. */
    private void startThreads(Message setUp) {
        outputReader.start();
        ready.orTimeout(START_LIMIT.toMillis(), MILLISECONDS);
        DaemonThreads.create("cordon-child-start-" + process.pid(), () -> setUp(setUp))
                .start();
    }

    private void setUp(Message setUp) {
        try {
            SocketChannel accepted = listener.accept();
            socket = accepted;
            if (closed) {
                accepted.close();
            }
            MessageChannel channel = new MessageChannel(accepted);
            channel.send(setUp);
            channel.receive(Message.PART_OVERHEAD);
            ready.complete(channel);
        } catch (IOException e) {
            ready.completeExceptionally(e);
        }
    }

    /** An interrupt leaves the child to go on starting. */
    public void awaitReady() throws ChildEndedException, InterruptedException {
        try {
            ready.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof TimeoutException
                    ? killBecause("was not ready after " + Units.time(START_LIMIT))
                    : awaitEnd();
        }
    }

    /** Sends a message to a child that is ready, and returns its answer. If this throws, the child has ended. */
    public Message exchange(Message request, long maxAnswerBytes) throws ChildEndedException, InterruptedException {
        try {
            MessageChannel channel = ready.join();
            channel.send(request);
            Message answer = channel.receive(maxAnswerBytes);
            if (answer.type() == Message.Type.OUT_OF_MEMORY) {
                close();
                throw ChildEndedException.ofOutOfMemory(answer.text(0), output());
            }
            return answer;
        } catch (ProtocolException e) {
            throw killFor(e);
        } catch (IOException e) {
            throw awaitEnd();
        } catch (RuntimeException | Error e) {
            // Part of a message may be left in the socket.
            close();
            throw e;
        }
    }

    /** Kills a child whose answer made no sense. */
    public ChildEndedException killFor(ProtocolException violation) {
        return killBecause("sent " + violation.getMessage());
    }

    private ChildEndedException awaitEnd() throws InterruptedException {
        boolean exited;
        try {
            // An interrupt closes the socket, and so also leads here.
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            exited = process.waitFor(EXIT_MILLIS, MILLISECONDS);
        } finally {
            close();
        }
        return exited ? ChildEndedException.ofExit(process.exitValue(), output()) : killBecause("closed its socket");
    }

    private ChildEndedException killBecause(String how) {
        close();
        return new ChildEndedException(how, null, output());
    }

    public boolean isAlive() {
        return !closed && process.isAlive();
    }

    /** The last 64 KiB of standard output and standard error of a child that has been closed. */
    public String output() {
        awaitBriefly(() -> outputReader.join(OUTPUT_MILLIS));
        return output.text();
    }

    /** Kills the child and the processes that it started, and waits for it to end. */
    @Override
    public void close() {
        closed = true;
        if (process.isAlive()) {
            List<ProcessHandle> descendants = process.descendants().toList();
            // Process.destroyForcibly() would also discard the output that has not been read.
            process.toHandle().destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
            awaitBriefly(() -> process.waitFor(EXIT_MILLIS, MILLISECONDS));
        }
        listener.close();
        closeQuietly(socket);
    }

    private interface Wait {
        void run() throws InterruptedException;
    }

    /** Waits even if the thread was interrupted before, and keeps the interrupt for the caller. */
    private static void awaitBriefly(Wait wait) {
        boolean interrupted = Thread.interrupted();
        try {
            wait.run();
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    static void closeQuietly(@Nullable Closeable channel) {
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException e) {
            // Nothing more is read from it or written to it.
        }
    }
}
