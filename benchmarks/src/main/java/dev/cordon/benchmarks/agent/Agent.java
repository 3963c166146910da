package dev.cordon.benchmarks.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.cordon.Retention;
import dev.cordon.TaskKind;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A producer or worker process. It reads one command a line, and answers each when it is done with a line of {@code =}
 * and any numbers. It exits when its input ends or a command fails.
 *
 * <pre>
 * open SCHEMA POOL KEEP_MS  install and connect; POOL is for the Java peers, KEEP_MS is Cordon's retention
 * close                     disconnect
 * load COUNT                enqueue in calls of 1,000
 * singles MILLIS            enqueue from 8 threads; answers how many
 * pace CALLS GAP_US SIZE    enqueue stamped tasks
 * start, stop               a worker
 * handled                   answers the number of tasks handled since start
 * waits                     answers how long each stamped task waited, in microseconds
 * unfinished                answers 1 if the database shows a task still to be done, else 0
 * </pre>
 *
 * Cordon and graphile-worker are also given these:
 *
 * <pre>
 * load-kinds COUNT KINDS, start-kinds KINDS   kinds in one queue, in random order
 * load-unique COUNT         tasks with unique keys
 * </pre>
 *
 * Only Cordon is given the rest:
 *
 * <pre>
 * load-slow COUNT MILLIS, load-delayed COUNT, load-unhandled COUNT
 * load-keyed COUNT KEYS MILLIS, start-limited   flow keys, and a limit for each
 * hold, commit              a stamped task in a transaction; commit answers its age in microseconds
 * start-wide KINDS QUEUES   a worker of many kinds
 * overview                  reads the overview; answers how long that took, in microseconds
 * heap                      answers the bytes in use after a collection
 * </pre>
 */
public final class Agent {
    private final String name;
    private final String url;
    private CountingHandler counter = new CountingHandler();
    private @Nullable LibraryAdapter library;
    private @Nullable Runnable stop;
    private @Nullable Callable<Long> commit;

    private Agent(String name, String url) {
        this.name = name;
        this.url = url;
    }

    /** Takes the library's name. The URL comes in the environment, since it may hold a password. */
    @SuppressWarnings("CatchAndPrintStackTrace")
    public static void main(String[] args) {
        Agent agent = new Agent(args[0], requireNonNull(System.getenv("BENCHMARK_URL"), "BENCHMARK_URL"));
        try (var input = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            for (String line = input.readLine(); line != null; line = input.readLine()) {
                LongStream answer = agent.answer(List.of(line.split(" ", -1)));
                System.out.println(answer.mapToObj(number -> " " + number).collect(joining("", "=", "")));
            }
        } catch (Exception | Error e) {
            e.printStackTrace();
            System.exit(1);
        }
        System.exit(0);
    }

    private LongStream answer(List<String> words) throws Exception {
        return switch (words.get(0)) {
            case "singles" -> LongStream.of(Producers.singles(library(), number(words, 1)));
            case "handled" -> LongStream.of(counter.handled());
            case "waits" -> counter.takeWaits();
            case "unfinished" -> LongStream.of(library().hasUnfinished() ? 1 : 0);
            case "commit" ->
                LongStream.of(requireNonNull(commit, "No task is held.").call());
            case "overview" -> LongStream.of(cordon().timeOverview());
            case "heap" -> LongStream.of(liveHeap());
            default -> {
                execute(words);
                yield LongStream.empty();
            }
        };
    }

    private void execute(List<String> words) throws SQLException {
        switch (words.get(0)) {
            case "open" ->
                library = open(words.get(1), number(words, 2), Duration.ofMillis(Long.parseLong(words.get(3))));
            case "close" -> library().close();
            case "load" -> Producers.load(library()::enqueueAll, number(words, 1), Payload.EMPTY);
            case "load-slow" ->
                Producers.load(library()::enqueueAll, number(words, 1), Payload.sleeping(number(words, 2)));
            case "load-delayed" -> Producers.load(cordon()::enqueueDelayed, number(words, 1), Payload.EMPTY);
            case "load-unhandled" -> Producers.load(cordon()::enqueueUnhandled, number(words, 1), Payload.EMPTY);
            case "load-keyed" ->
                Producers.load(cordon().keyed(number(words, 2)), number(words, 1), Payload.sleeping(number(words, 3)));
            case "load-kinds" ->
                Producers.load(cordon().ofRandomKinds(kinds(number(words, 2), 1)), number(words, 1), Payload.EMPTY);
            case "load-unique" -> Producers.load(cordon().withUniqueKeys(), number(words, 1), Payload.EMPTY);
            case "start-kinds" -> {
                counter = new CountingHandler();
                stop = cordon().start(counter, kinds(number(words, 1), 1));
            }
            case "pace" -> Producers.pace(library(), number(words, 1), number(words, 2), number(words, 3));
            case "hold" -> commit = cordon().enqueueUncommitted();
            case "start" -> {
                counter = new CountingHandler();
                stop = library().start(counter);
            }
            case "start-limited" -> {
                counter = new CountingHandler();
                stop = cordon().startLimited(counter);
            }
            case "start-wide" -> stop = cordon().start(counter, kinds(number(words, 1), number(words, 2)));
            case "stop" -> requireNonNull(stop, "No worker was started.").run();
            default -> throw new IllegalArgumentException("Unknown command: " + words);
        }
    }

    private LibraryAdapter open(String schema, int poolSize, Duration keep) throws SQLException {
        return switch (name) {
            case "CORDON" -> new CordonLibrary(url, schema, Retention.defaults().maxAge(keep));
            case "DB_SCHEDULER" -> new DbSchedulerLibrary(new SchemaPool(url, schema, poolSize));
            case "JOBRUNR" -> new JobRunrLibrary(new SchemaPool(url, schema, poolSize));
            default -> throw new IllegalArgumentException("Unknown library: " + name);
        };
    }

    private LibraryAdapter library() {
        return requireNonNull(library, "No schema is open.");
    }

    private CordonLibrary cordon() {
        return (CordonLibrary) library();
    }

    private static List<TaskKind<Payload>> kinds(int count, int queues) {
        return IntStream.range(0, count)
                .mapToObj(i -> TaskKind.of("kind-" + i, Payload.class).queue("queue-" + (i % queues)))
                .toList();
    }

    /** By the pools' usage as the collection ended, which leaves out what a busy worker has allocated since. */
    private static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }

    private static int number(List<String> words, int index) {
        return Integer.parseInt(words.get(index));
    }
}
