package dev.cordon.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.cordon.sandbox.process.HeapSize;
import dev.cordon.spi.InternalPackages;
import dev.cordon.testkit.process.CleanupProcess;
import dev.cordon.testkit.process.ProcessExit;
import dev.cordon.testkit.process.SupervisedMain;
import dev.cordon.testkit.process.TestJvmCommand;
import dev.cordon.util.Require;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a main class in a JVM of its own and restarts it when it dies, as systemd or Kubernetes would.
 *
 * <pre>{@code
 * try (Supervisor worker = Supervisor.of(CrawlerMain.class).heap("128m").arguments(database.jdbcUrl()).start()) {
 *     worker.kill();
 * }
 * }</pre>
 *
 * <p>A new process starts at once, unless the last one ended with exit code 0, or after
 * {@link #terminate()} or {@link #close()}, or the restarts are used up. No process outlives this JVM, even if this JVM is
 * killed. Safe for use by many threads.
 */
public final class Supervisor implements AutoCloseable {
    static {
        InternalPackages.exportTo(Supervisor.class.getModule());
    }

    /** Waits for the signal to take effect, since on a busy machine a process runs on for a moment after it was sent. */
    private static final String STOP = """
            kill -s STOP $1 && for try in $(seq 1000); do
              case $(ps -o stat= -p $1) in '' | *[TtZ]*) break ;; esac
            done""";

    private static final Duration DEFAULT_GRACE = Duration.ofSeconds(60);

    private final ProcessBuilder command;
    private final Path log;
    private final int maxRestarts;
    private final List<Integer> exitCodes = new ArrayList<>();

    /** The current process, or the last one. */
    private Process process;

    private @Nullable CleanupProcess freeze;
    private boolean stopping;
    private boolean running = true;

    private Supervisor(List<String> command, Path log, int maxRestarts) {
        this.command =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(Redirect.appendTo(log.toFile()));
        this.log = log;
        this.maxRestarts = maxRestarts;
        this.process = launch();
    }

    /** The class needs a {@code public static void main(String[])}, and must be on this JVM's {@code java.class.path}. */
    public static Builder of(Class<?> mainClass) {
        return new Builder(mainClass);
    }

    /** The process id of the current process, or of the last one when none is running. */
    public synchronized long pid() {
        return process.pid();
    }

    /** True until a process ends and no other follows it. */
    public synchronized boolean isRunning() {
        return running;
    }

    /** The exit codes of the processes that have ended, oldest first. Death by a signal is 128 plus its number. */
    public synchronized List<Integer> exitCodes() {
        return List.copyOf(exitCodes);
    }

    /** The log so far: standard output and standard error of every process. */
    public String output() {
        try {
            // Not readString: a process may be cut off in the middle of a character.
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Sends SIGKILL. On return that process has ended, and the next, if one is due, has been launched.
     *
     * @throws IllegalStateException if no process is running
     */
    public synchronized void kill() {
        requireRunning();
        Process current = process;
        current.toHandle().destroyForcibly();
        recordExit(current);
    }

    /**
     * Sends SIGSTOP: the process keeps its connections and locks but does nothing, as in a long pause. Not on Windows.
     *
     * @throws IllegalStateException if no process is running
     */
    public synchronized void freeze() {
        requireRunning();
        if (freeze == null) {
            // A stopped JVM cannot notice that this one has died. Once it is continued, it does, and halts.
            freeze = new CleanupProcess(STOP, "kill -s CONT $1", Long.toString(process.pid()));
        }
    }

    /** Sends SIGCONT, if the process is frozen. */
    public synchronized void thaw() {
        if (freeze != null) {
            freeze.finish();
            freeze = null;
        }
    }

    /** {@link #terminate(Duration)} with a grace of 60 seconds. */
    public int terminate() {
        return terminate(DEFAULT_GRACE);
    }

    /**
     * Ends the restarts, sends SIGTERM and waits for the process to end. It is thawed if frozen, and killed if it outlasts
     * the grace or this thread is interrupted. Windows has no SIGTERM, and kills at once.
     *
     * @return the exit code of the last process: 143 for a JVM that ran its shutdown hooks, 137 for one that was killed
     */
    public int terminate(Duration grace) {
        Require.positive("Grace", grace);
        Process last;
        synchronized (this) {
            stopping = true;
            last = process;
            // Process.destroy() would also close standard input, on which the process halts without its shutdown hooks.
            last.toHandle().destroy();
            thaw();
        }
        try {
            last.waitFor(grace.toNanos(), NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        close();
        return last.exitValue();
    }

    /** Ends the restarts and kills the process, if one is running. The exit codes and the output can still be read. */
    @Override
    public synchronized void close() {
        stopping = true;
        if (running) {
            kill();
        }
    }

    private void requireRunning() {
        if (!running) {
            throw new IllegalStateException(
                    "No process is running; the exit codes were %s. See the output in %s.".formatted(exitCodes, log));
        }
    }

    private Process launch() {
        try {
            return command.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private synchronized void watchProcess() {
        Process watched = process;
        var watcher = new Thread(() -> recordExit(watched), "cordon-supervisor-" + watched.pid());
        watcher.setDaemon(true);
        watcher.start();
    }

    /** Waits for a process to end, records that and starts the next. Both its watcher and {@link #kill} call this. */
    @SuppressWarnings("ReferenceEquality")
    private void recordExit(Process ending) {
        int exitCode = ProcessExit.await(ending);
        synchronized (this) {
            if (!running || ending != process) {
                return;
            }
            running = false;
            exitCodes.add(exitCode);
            thaw();
            if (!stopping && exitCode != 0 && exitCodes.size() <= maxRestarts) {
                process = launch();
                running = true;
                watchProcess();
            }
        }
    }

    /** How to run the JVM. It gets the {@code java} binary, class path, environment and directory of this one. */
    public static final class Builder {
        private final Class<?> mainClass;
        private final List<String> jvmOptions = new ArrayList<>();
        private final List<String> arguments = new ArrayList<>();
        private @Nullable Path log;
        private int maxRestarts = 50;

        private Builder(Class<?> mainClass) {
            this.mainClass = mainClass;
            // Here the mistake is one clear error; in the child it would be a crash loop.
            SupervisedMain.mainMethod(mainClass);
        }

        /** The heap limit as {@code -Xmx} takes it, such as {@code "128m"}. */
        public Builder heap(String size) {
            return jvmOptions(HeapSize.parse(size).option());
        }

        /**
         * Adds JVM options. They override the defaults: {@code -XX:+ExitOnOutOfMemoryError}, which a worker should have, and
         * for a quick start, C1 only and the serial collector.
         */
        public Builder jvmOptions(String... options) {
            jvmOptions.addAll(List.of(options));
            return this;
        }

        /** Adds arguments for the main method. */
        public Builder arguments(String... arguments) {
            this.arguments.addAll(List.of(arguments));
            return this;
        }

        /** The file that output is appended to. The default is a temporary one, deleted when this JVM exits. */
        public Builder log(Path file) {
            this.log = file;
            return this;
        }

        /** How many processes may follow the first. The default is 50. */
        public Builder maxRestarts(int restarts) {
            this.maxRestarts = Require.between("maxRestarts", restarts, 0, Integer.MAX_VALUE);
            return this;
        }

        /** Launches the first process, without waiting for its main method to begin. */
        public Supervisor start() {
            List<String> command = new ArrayList<>(TestJvmCommand.of(SupervisedMain.class, jvmOptions));
            command.add(mainClass.getName());
            command.addAll(arguments);
            var supervisor = new Supervisor(command, logFile(), maxRestarts);
            supervisor.watchProcess();
            return supervisor;
        }

        private Path logFile() {
            try {
                if (log != null) {
                    log.toAbsolutePath().toFile().getParentFile().mkdirs();
                    return log;
                }
                Path temporary = Files.createTempFile("cordon-supervisor-", ".log");
                temporary.toFile().deleteOnExit();
                return temporary;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
