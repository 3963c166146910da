package dev.cordon.worker;

import dev.cordon.BatchStatus;
import dev.cordon.Bulk;
import dev.cordon.BulkHandler;
import dev.cordon.Handler;
import dev.cordon.ResultHandler;
import dev.cordon.ResultKind;
import dev.cordon.RunInterceptor;
import dev.cordon.TaskKind;
import dev.cordon.WorkQueue;
import dev.cordon.WorkReport;
import dev.cordon.Worker;
import dev.cordon.WorkerBuilder;
import dev.cordon.containment.Liveness;
import dev.cordon.spi.task.KindSettings;
import dev.cordon.util.Require;
import dev.cordon.util.Units;
import dev.cordon.worker.run.RunHandle;
import dev.cordon.worker.state.HandlerBinding;
import dev.cordon.worker.state.WorkerSettings;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Collects a worker's settings, and fills in the defaults. */
final class DefaultWorkerBuilder implements WorkerBuilder {
    private static final int DEFAULT_CONCURRENCY = 8;
    private static final int MAX_CONCURRENCY = 100_000;

    /** Loading and decoding a payload take several times its encoded size. */
    private static final int HEAP_PER_HELD_BYTE = 16;

    private final WorkerDriver driver;
    private final WorkQueue queue;
    private final Function<WorkerSettings, WorkerDefinition> define;

    /** By each name and alias. Interceptors may be added after a handler, so its binding is made when the worker starts. */
    private final Map<String, Function<List<RunInterceptor>, HandlerBinding<?>>> bindings = new TreeMap<>();

    private final List<RunInterceptor> interceptors = new ArrayList<>();
    private final Map<String, Integer> namedQueues = new TreeMap<>();
    private @Nullable Integer concurrency;
    private boolean virtualThreads;
    private long maxHeldBytes = Runtime.getRuntime().maxMemory() / HEAP_PER_HELD_BYTE;
    private Duration drainTimeout = Duration.ofSeconds(20);
    private boolean shutdownHook = true;
    private Duration pollInterval = Duration.ofSeconds(1);
    private Duration heartbeat = Duration.ofSeconds(1);
    private Duration lease = isUnderDebugger() ? Duration.ofHours(1) : Duration.ofSeconds(30);
    private Duration isolationLimit = Duration.ofMinutes(10);

    DefaultWorkerBuilder(WorkerDriver driver, WorkQueue queue, Function<WorkerSettings, WorkerDefinition> define) {
        this.queue = queue;
        this.driver = driver;
        this.define = define;
    }

    @Override
    public <T> WorkerBuilder handle(TaskKind<T> kind, Handler<? super T> handler) {
        Objects.requireNonNull(handler, "handler");
        return bind(kind, around -> new HandlerBinding.OneByOne<T>(kind, InterceptedHandler.<T>of(around, handler)));
    }

    @Override
    public <T> WorkerBuilder handleBulk(TaskKind<T> kind, Bulk bulk, BulkHandler<T> handler) {
        Objects.requireNonNull(bulk, "bulk");
        Objects.requireNonNull(handler, "handler");
        return bind(
                kind,
                around -> new HandlerBinding.InBulk<T>(
                        kind, bulk, handler, work -> InterceptedHandler.<T>of(around, work)));
    }

    @Override
    public WorkerBuilder intercept(RunInterceptor interceptor) {
        interceptors.add(Objects.requireNonNull(interceptor, "interceptor"));
        return this;
    }

    private WorkerBuilder bind(TaskKind<?> kind, Function<List<RunInterceptor>, HandlerBinding<?>> binding) {
        List<String> names = KindSettings.of(kind).get(0).names();
        for (String name : names) {
            if (bindings.containsKey(name)) {
                throw new IllegalArgumentException(
                        "Kind \"%s\" has a handler already; a worker takes one for each kind and alias."
                                .formatted(name));
            }
        }
        names.forEach(name -> bindings.put(name, binding));
        return this;
    }

    @Override
    public <T, R> WorkerBuilder handle(ResultKind<T, R> kind, ResultHandler<? super T, ? extends R> handler) {
        return handle(kind.kind(), RunHandle.keepingResult(kind, Objects.requireNonNull(handler, "handler")));
    }

    @Override
    public WorkerBuilder concurrency(int concurrency) {
        this.concurrency = Require.between("concurrency", concurrency, 1, MAX_CONCURRENCY);
        return this;
    }

    @Override
    public WorkerBuilder queue(String name, int concurrency) {
        namedQueues.put(Require.name("Queue", name), Require.between("concurrency", concurrency, 1, MAX_CONCURRENCY));
        return this;
    }

    @Override
    public WorkerBuilder virtualThreads(boolean enabled) {
        this.virtualThreads = enabled;
        return this;
    }

    @Override
    public WorkerBuilder maxHeldBytes(long bytes) {
        this.maxHeldBytes = Require.between("maxHeldBytes", bytes, 1, Long.MAX_VALUE);
        return this;
    }

    @Override
    public WorkerBuilder drainTimeout(Duration timeout) {
        this.drainTimeout = Require.atLeast("drainTimeout", timeout, Duration.ZERO);
        return this;
    }

    @Override
    public WorkerBuilder shutdownHook(boolean enabled) {
        this.shutdownHook = enabled;
        return this;
    }

    @Override
    public WorkerBuilder pollInterval(Duration interval) {
        this.pollInterval = Require.positive("pollInterval", interval);
        return this;
    }

    @Override
    public WorkerBuilder heartbeat(Duration interval) {
        this.heartbeat = Require.atLeast("heartbeat", interval, Duration.ofMillis(50));
        return this;
    }

    @Override
    public WorkerBuilder lease(Duration lease) {
        this.lease = Require.atLeast("lease", lease, Duration.ofSeconds(1));
        return this;
    }

    @Override
    public WorkerBuilder isolationLimit(Duration limit) {
        this.isolationLimit = Require.positive("isolationLimit", limit);
        return this;
    }

    @Override
    public Worker start() {
        return driver.start(define.apply(settings(null)));
    }

    @Override
    public WorkReport runUntilIdle() throws InterruptedException {
        return job(null).runUntilIdle();
    }

    @Override
    public BatchStatus runUntilEnded(String batch) throws InterruptedException {
        return job(Objects.requireNonNull(batch, "batch")).runUntilEnded(batch);
    }

    @Override
    public BatchStatus runUntilEnded(String batch, Consumer<? super BatchStatus> progress) throws InterruptedException {
        return job(Objects.requireNonNull(batch, "batch"))
                .runUntilEnded(batch, Objects.requireNonNull(progress, "progress"));
    }

    private BatchJob job(@Nullable String batch) {
        WorkerSettings settings = settings(batch);
        return new BatchJob(queue, driver, define.apply(settings), settings.scope());
    }

    private WorkerSettings settings(@Nullable String batch) {
        if (bindings.isEmpty()) {
            throw new IllegalStateException("The worker has no handlers. Call handle(kind, handler) first.");
        }
        Duration shortestLease = heartbeat.multipliedBy(Liveness.MISSED_HEARTBEATS);
        if (lease.compareTo(shortestLease) < 0) {
            throw new IllegalStateException("lease is %s; with a heartbeat of %s it must be at least %s."
                    .formatted(Units.time(lease), Units.time(heartbeat), Units.time(shortestLease)));
        }
        List<RunInterceptor> around = List.copyOf(interceptors);
        Map<String, HandlerBinding<?>> bound = new TreeMap<>();
        bindings.forEach((name, binding) -> bound.put(name, binding.apply(around)));
        return new WorkerSettings(
                Collections.unmodifiableMap(bound),
                Collections.unmodifiableMap(queues(bound.values())),
                virtualThreads,
                maxHeldBytes,
                drainTimeout,
                shutdownHook,
                pollInterval,
                heartbeat,
                lease,
                isolationLimit,
                batch);
    }

    private Map<String, Integer> queues(Collection<HandlerBinding<?>> bound) {
        Map<String, Integer> queues = new TreeMap<>(namedQueues);
        if (concurrency != null || namedQueues.isEmpty()) {
            int slots = Objects.requireNonNullElse(concurrency, DEFAULT_CONCURRENCY);
            bound.forEach(binding -> queues.putIfAbsent(binding.kind().queue(), slots));
        }
        return queues;
    }

    private static boolean isUnderDebugger() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .anyMatch(argument -> argument.startsWith("-agentlib:jdwp") || argument.startsWith("-Xrunjdwp"));
    }
}
