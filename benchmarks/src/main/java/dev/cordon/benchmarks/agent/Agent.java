package dev.cordon.benchmarks.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A producer or worker process. It reads one command a line, and answers each when it is done with a line of {@code =}
 * and any numbers. It exits when its input ends or a command fails.
 *
 * <pre>
 * open SETUP                    install and connect
 * connect                       open all of the pool's connections
 * close                         disconnect
 * load WORK COUNT               enqueue in calls of 1,000
 * singles WORK MILLIS           enqueue from 8 threads; answers how many
 * pace WORK CALLS GAP_US SIZE   enqueue stamped tasks
 * start WORK, stop              a worker
 * handled                       answers the number of tasks handled since start
 * progress                      the same with credit for failed runs, and the microseconds since the first run began
 * waits                         answers how long each stamped task waited, in microseconds
 * unfinished                    answers 1 if the database shows a task still to be done, else 0
 * </pre>
 *
 * A {@link Setup} and a {@link Work} are given as JSON. Only Cordon is given the rest:
 *
 * <pre>
 * cancel WORK           answers how many tasks it cancelled
 * transactions MILLIS   commit one row each from 24 threads; answers how many
 * hold, commit          a stamped task in a transaction; commit answers its age in microseconds
 * overview              reads the overview; answers how long that took, in microseconds
 * calls COUNT           calls a sandbox from one thread; answers how long each call took, in microseconds
 * replacements COUNT    kills a sandbox's child; answers how long until each next call returned, in microseconds
 * heap                  answers the bytes in use after a collection
 * waiting               answers how many tasks the database shows as waiting
 * signal                signals those tasks from 8 threads; answers how many signals were accepted
 * </pre>
 *
 * Only DBOS is given this:
 *
 * <pre>
 * direct WORK MILLIS    calls a workflow without a queue; answers how often
 * </pre>
 */
public final class Agent {
    private final String name;
    private CountingHandler counter = new CountingHandler();
    private @Nullable SchemaPool pool;
    private @Nullable LibraryAdapter library;
    private @Nullable Runnable stop;
    private @Nullable Callable<Long> commit;

    private Agent(String name) {
        this.name = name;
    }

    /** Takes the library's name. */
    @SuppressWarnings("CatchAndPrintStackTrace")
    public static void main(String[] args) {
        Agent agent = new Agent(args[0]);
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
            case "singles" ->
                LongStream.of(Producers.singles(library(), new TaskSource(work(words)), number(words, 2)));
            case "cancel" -> LongStream.of(cordon().cancel(work(words)));
            case "transactions" ->
                LongStream.of(
                        Producers.repeat(CordonLibrary.CONCURRENCY, number(words, 1), () -> cordon().insertRow(null)));
            case "handled" -> LongStream.of(counter.handled());
            case "progress" -> LongStream.of(counter.progress(), counter.microsSinceFirst());
            case "waits" -> counter.takeWaits();
            case "unfinished" -> LongStream.of(library().hasUnfinished() ? 1 : 0);
            case "commit" ->
                LongStream.of(requireNonNull(commit, "No task is held.").call());
            case "overview" -> LongStream.of(cordon().timeOverview());
            case "calls" -> SandboxCalls.timeCalls(number(words, 1));
            case "replacements" -> SandboxCalls.timeReplacements(number(words, 1));
            case "waiting" -> LongStream.of(cordon().findWaiting());
            case "signal" -> LongStream.of(cordon().signalWaiting());
            case "direct" -> LongStream.of(((DbosLibrary) library()).callDirectly(work(words), number(words, 2)));
            case "heap" -> LongStream.of(liveHeap());
            default -> {
                execute(words);
                yield LongStream.empty();
            }
        };
    }

    private void execute(List<String> words) throws SQLException {
        switch (words.get(0)) {
            case "open" -> library = open(Json.read(words.get(1), Setup.class));
            case "connect" -> pool().fill();
            case "close" -> {
                library().close();
                pool().close();
            }
            case "load" -> Producers.load(library(), new TaskSource(work(words)), number(words, 2));
            case "pace" ->
                Producers.pace(
                        library(), new TaskSource(work(words)), number(words, 2), number(words, 3), number(words, 4));
            case "hold" -> commit = cordon().enqueueUncommitted();
            case "start" -> {
                counter = new CountingHandler();
                stop = library().start(work(words), counter);
            }
            case "stop" -> requireNonNull(stop, "No worker was started.").run();
            default -> throw new IllegalArgumentException("Unknown command: " + words);
        }
    }

    /** The URLs come in the environment, since they may contain a password. */
    private LibraryAdapter open(Setup setup) throws SQLException {
        String variable = setup.relayed() ? "BENCHMARK_RELAYED_URL" : "BENCHMARK_URL";
        String url = requireNonNull(System.getenv(variable), variable);
        pool = new SchemaPool(url, setup.schema(), setup.poolSize());
        return switch (name) {
            case "CORDON" -> new CordonLibrary(url, setup, pool);
            case "DB_SCHEDULER" -> new DbSchedulerLibrary(pool);
            case "JOBRUNR" -> new JobRunrLibrary(pool);
            case "DBOS" -> new DbosLibrary(setup, pool);
            default -> throw new IllegalArgumentException("Unknown library: " + name);
        };
    }

    private LibraryAdapter library() {
        return requireNonNull(library, "No schema is open.");
    }

    private CordonLibrary cordon() {
        return (CordonLibrary) library();
    }

    private SchemaPool pool() {
        return requireNonNull(pool, "No schema is open.");
    }

    private static Work work(List<String> words) {
        return Json.read(words.get(1), Work.class);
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
