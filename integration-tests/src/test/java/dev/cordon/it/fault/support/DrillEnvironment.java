package dev.cordon.it.fault.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cordon.StoreException;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.testkit.Supervisor;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One drill's queue, load, ledger and worker processes. Closing it closes every resource that was passed to
 * {@link #closing}.
 */
public final class DrillEnvironment implements AutoCloseable {
    /** For drills that would otherwise spend most of their time waiting. */
    public static final Duration SHORT_LEASE = Duration.ofSeconds(5);

    public static final List<String> SHORT_WAITS = List.of("-Dheartbeat=250", "-Dlease=" + SHORT_LEASE.toMillis());

    /** For drills whose faults last many leases. */
    public static final Duration SHORTEST_LEASE = Duration.ofSeconds(2);

    public static final List<String> SHORTEST_WAITS =
            List.of("-Dheartbeat=200", "-Dlease=" + SHORTEST_LEASE.toMillis());

    private static final Duration TIMEOUT = Duration.ofMinutes(5);

    public final Random random;
    public final Path directory;

    private final Deque<AutoCloseable> toClose = new ArrayDeque<>();
    private final List<Supervisor> workers = new ArrayList<>();
    private final List<DrillResults.InjectedFault> faults = new ArrayList<>();
    private WorkQueue queue;
    private DrillLedger ledger;
    private LoadGenerator load;

    public DrillEnvironment(Path directory, long seed) {
        this.directory = directory;
        this.random = new Random(seed);
    }

    public <T extends AutoCloseable> T closing(T resource) {
        toClose.push(resource);
        return resource;
    }

    /** Installs the queue and the ledger, and starts the load. The drill's own calls always use this URL. */
    public void open(String url) {
        queue = closing(PostgresQueue.builder(url).build());
        ledger = DrillLedger.install(url);
        load = closing(new LoadGenerator(queue, new Random(random.nextLong())));
    }

    public WorkQueue queue() {
        return queue;
    }

    public DrillLedger ledger() {
        return ledger;
    }

    public LoadGenerator load() {
        return load;
    }

    public Supervisor startWorker(String url, List<String> options) {
        Supervisor worker = launch("worker-" + workers.size(), url, options);
        workers.add(worker);
        return worker;
    }

    /**
     * Starts a worker with no tasks, which can declare the others dead whatever blocks them. Returns when it has
     * joined.
     */
    public void startIdleWorker(String url, List<String> options) {
        List<String> idle =
                Stream.concat(options.stream(), Stream.of("-Didle=true")).toList();
        awaitJoined(launch("idle-worker", url, idle), Duration.ZERO);
    }

    private Supervisor launch(String name, String url, List<String> options) {
        return closing(Supervisor.of(FaultDrillWorker.class)
                .heap("64m")
                .jvmOptions(options.toArray(String[]::new))
                .arguments(url)
                .maxRestarts(1000)
                .log(directory.resolve(name + ".log"))
                .start());
    }

    /** Returns when all are at work. */
    public List<Supervisor> startWorkers(int count, String url, List<String> options) {
        List<Supervisor> started =
                Stream.generate(() -> startWorker(url, options)).limit(count).toList();
        awaitAllWorking();
        return started;
    }

    public <T> T anyOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Lets a seeded time pass, which is what makes a fault's moment random. */
    public void pause(Duration least, int spreadMillis) throws InterruptedException {
        Thread.sleep(least.toMillis() + random.nextInt(spreadMillis));
    }

    public void pause(int spreadMillis) throws InterruptedException {
        pause(Duration.ZERO, spreadMillis);
    }

    /** Sends SIGKILL. A worker that has not joined yet may leave no death. */
    public void kill(Supervisor worker) {
        // The supervisor's lock keeps a process that has just halted from being restarted between these two calls.
        synchronized (worker) {
            faults.add(new DrillResults.InjectedFault(worker.pid(), hasJoined(worker, Duration.ZERO)));
            worker.kill();
        }
    }

    /** Injects a fault that only the worker's lease can reveal, and returns when the worker has been declared dead. */
    public void stopHeartbeats(Supervisor worker, Runnable fault) {
        long pid = worker.pid();
        long before = deathsOf(pid);
        faults.add(new DrillResults.InjectedFault(pid, true));
        fault.run();
        waitUntil("process " + pid + " is declared dead", () -> deathsOf(pid) > before);
    }

    /** Records a fault that the worker may or may not survive. */
    public void allowDeath(Supervisor worker) {
        faults.add(new DrillResults.InjectedFault(worker.pid(), false));
    }

    public void awaitJoined(Supervisor worker, Duration forAtLeast) {
        waitUntil("a worker joins", () -> hasJoined(worker, forAtLeast));
    }

    /** Returns how long it took until every worker had started a task, from now on. */
    public Duration awaitAllWorking() {
        long start = System.nanoTime();
        List<Integer> logged =
                workers.stream().map(worker -> worker.output().length()).toList();
        for (int i = 0; i < workers.size(); i++) {
            Supervisor worker = workers.get(i);
            int from = logged.get(i);
            waitUntil(
                    "worker " + i + " starts a task",
                    () -> !worker.isRunning()
                            || HandlerEvent.in(worker.output().substring(from))
                                    .anyMatch(event -> event.type() == HandlerEvent.Type.STARTED));
        }
        return Duration.ofNanos(System.nanoTime() - start);
    }

    /** The events that the handlers have logged so far. */
    public Stream<HandlerEvent> events() {
        return workers.stream().flatMap(worker -> HandlerEvent.in(worker.output()));
    }

    /** The last phase, with no faults: the load stops, and all work must end unaided. */
    public DrillResults finishWork() throws ExecutionException, InterruptedException {
        load.stop();
        waitUntil(
                "all work has ended",
                () -> queue.tasks()
                                .inState(TaskState.READY, TaskState.DELAYED, TaskState.RUNNING)
                                .count()
                        == 0);
        waitUntil(
                "every death has been noticed",
                () -> queue.workers().stream()
                        .allMatch(worker -> ProcessHandle.of(worker.pid()).isPresent()));
        List<HandlerEvent> events = events().toList();
        DrillResults results = new DrillResults(
                load.receipts(),
                states(),
                ledger.byTask(),
                events.stream().collect(Collectors.groupingBy(HandlerEvent::task)),
                queue.deaths(),
                Stream.concat(
                                faults.stream(),
                                events.stream()
                                        .filter(event -> event.type() == HandlerEvent.Type.HALTING)
                                        .map(event -> new DrillResults.InjectedFault(event.pid(), false)))
                        .toList());
        report(results.summary());
        return results;
    }

    /** Finishes the work, and runs every check on the results. */
    public DrillResults verify() throws ExecutionException, InterruptedException {
        return verify(finishWork());
    }

    public DrillResults verify(DrillResults results) {
        assertThat(Stream.of(DrillCheck.values())
                        .flatMap(check -> check.violations(results).limit(5).map(text -> check + ": " + text)))
                .as("violations")
                .isEmpty();
        return results;
    }

    public void report(String line) {
        System.out.println("  " + line);
    }

    /** The drill's own calls may meet the fault too. */
    public void waitUntil(String what, Callable<Boolean> condition) {
        await(what)
                .atMost(TIMEOUT)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .pollInSameThread()
                .ignoreException(StoreException.class)
                .until(condition);
    }

    private boolean hasJoined(Supervisor worker, Duration forAtLeast) {
        return queue.workers().stream()
                .anyMatch(joined -> joined.pid() == worker.pid()
                        && !joined.startedAt().plus(forAtLeast).isAfter(joined.lastHeartbeat()));
    }

    private long deathsOf(long pid) {
        return queue.deaths().stream().filter(death -> death.pid() == pid).count();
    }

    private Map<Long, TaskState> states() {
        TreeMap<Long, TaskState> states = new TreeMap<>();
        for (List<TaskStatus> page = queue.tasks().list(10_000);
                !page.isEmpty();
                page = queue.tasks().after(states.lastKey()).list(10_000)) {
            page.forEach(task -> states.put(task.id(), task.state()));
        }
        return states;
    }

    @Override
    public void close() throws Exception {
        if (!toClose.isEmpty()) {
            try (AutoCloseable first = toClose.removeLast()) {
                close();
            }
        }
    }
}
