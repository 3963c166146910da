package dev.cordon.testkit.memory;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import dev.cordon.Batch;
import dev.cordon.Death;
import dev.cordon.JacksonCodec;
import dev.cordon.KeyOrder;
import dev.cordon.PoisonPolicy;
import dev.cordon.Progress;
import dev.cordon.RecurringTask;
import dev.cordon.Retention;
import dev.cordon.Schedule;
import dev.cordon.Task;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.TaskSelection;
import dev.cordon.TaskStatus;
import dev.cordon.UniqueKey;
import dev.cordon.WorkQueue;
import dev.cordon.client.StoreQueue;
import dev.cordon.containment.DeathPolicy;
import dev.cordon.containment.ForgivenessPolicy;
import dev.cordon.containment.SuspectPolicy;
import dev.cordon.flow.AdmissionPolicy;
import dev.cordon.retry.RetryPolicy;
import dev.cordon.schedule.FireTimes;
import dev.cordon.spi.IsolationStore;
import dev.cordon.spi.RunStore;
import dev.cordon.spi.TaskQueries;
import dev.cordon.spi.TaskStore;
import dev.cordon.spi.UpkeepStore;
import dev.cordon.spi.UpkeepStore.ExpiredHistory;
import dev.cordon.spi.WorkerSession;
import dev.cordon.spi.claim.ClaimRequest;
import dev.cordon.spi.claim.ClaimResult;
import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.flow.Admission;
import dev.cordon.spi.task.Claim;
import dev.cordon.spi.task.KindSettings;
import dev.cordon.spi.task.NewEvent;
import dev.cordon.spi.task.RunId;
import dev.cordon.spi.task.RunUpdate;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskCounters.Interruption;
import dev.cordon.spi.task.Transition;
import dev.cordon.spi.worker.WorkerMetrics;
import dev.cordon.spi.worker.WorkerRegistration;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A seeded sequence of everything that publishers, workers and operators can do to a store. */
final class RandomCalls implements AutoCloseable {
    private static final PoisonPolicy POISON = PoisonPolicy.defaults()
            .quarantineAfterFailures(2)
            .failureCoolDown(ofMinutes(20))
            .interruptionCoolDown(ofMinutes(30))
            .giveUpAfterQuarantines(1);
    private static final TaskKind<String> UNDO =
            TaskKind.of("undo", String.class).poison(POISON);
    private static final TaskKind<String> MAIL = TaskKind.of("mail", String.class)
            .aliases("post")
            .cleanUpWith(UNDO)
            .poison(POISON)
            .retention(Retention.defaults().maxCount(3));
    private static final TaskKind<String> FETCH = TaskKind.of("fetch", String.class)
            .cleanUpWith(UNDO)
            .poison(POISON)
            .retention(Retention.defaults().maxAge(ofMinutes(30)));
    private static final TaskKind<String> CHARGE =
            TaskKind.of("charge", String.class).atMostOnce().cleanUpWith(UNDO).retention(Retention.none());
    private static final TaskKind<String> POLITE = TaskKind.of("polite", String.class)
            .poison(POISON)
            .maxRunning(3)
            .maxRunningPerKey(2)
            .rateLimit(5, ofMinutes(10))
            .rateLimitPerKey(3, ofMinutes(10));
    private static final TaskKind<String> STRICT =
            TaskKind.of("strict", String.class).aliases("stern").poison(POISON).order(KeyOrder.STRICT);
    private static final TaskKind<String> LENIENT =
            TaskKind.of("lenient", String.class).poison(POISON).order(KeyOrder.SKIP_STUCK);
    private static final List<TaskKind<String>> HANDLED = List.of(MAIL, FETCH, CHARGE, POLITE, STRICT, LENIENT, UNDO);
    private static final List<TaskKind<String>> ENQUEUED = List.of(
            MAIL,
            MAIL,
            FETCH,
            FETCH,
            CHARGE,
            POLITE,
            POLITE,
            STRICT,
            STRICT,
            LENIENT,
            TaskKind.of("stern", String.class).order(KeyOrder.STRICT),
            TaskKind.of("post", String.class),
            TaskKind.of("unknown", String.class));
    private static final List<KindSettings> SETTINGS =
            HANDLED.stream().flatMap(kind -> KindSettings.of(kind).stream()).toList();
    private static final Scope SCOPE = new Scope(
            List.of("default", "slow"),
            SETTINGS.stream().map(KindSettings::name).toList());
    private static final WorkerMetrics METRICS = new WorkerMetrics(1, 2, 0, 0, List.of());
    private static final NewEvent FAILURE = new NewEvent(TaskEvent.Type.FAILED, "It broke", "at here");

    private final Random random;
    private final Runnable beforePoll;
    private final WorkQueue queue;
    private final TaskQueries queries;
    private final RandomStepCalls steps;
    private final WorkerSession session;
    private final List<Supplier<Object>> calls = new ArrayList<>();
    private final long[] workers = new long[2];
    private long lastWorker;
    private int claimer;

    /** @param beforePoll runs before the calls that tell whether upkeep has anything to do */
    RandomCalls(TaskStore store, long seed, Runnable beforePoll) {
        this.beforePoll = beforePoll;
        random = new Random(seed * 7919);
        queue = new StoreQueue(store, new JacksonCodec());
        session = store.openSession(ofSeconds(30));

        queries = store.queries();
        steps = new RandomStepCalls(random, store, queue, session, this::taskWithoutKey);
        Arrays.setAll(workers, index -> join());
        add(4, "enqueue", () -> queue.enqueueAll(tasks()));
        add(2, "batch", this::batch);
        add(12, "claim", this::claim);
        add(2, "succeed", () -> withTasks((worker, ids) -> session.runs().succeed(worker, ids)));
        add(3, "finish", () -> withTasks((worker, ids) -> session.runs().finish(worker, ids, this::ending)));
        add(2, "write", () -> withTasks(this::write));
        add(5, "step", () -> withTasks(steps::run));
        add(2, "signal", () -> LongStream.of(someIds()).mapToObj(steps::signal).toList());
        add(3, "die", this::die);
        add(3, "isolate", this::isolate);
        add(3, "upkeep", this::upkeep);
        add(2, "read", this::read);
        add(2, "operate", this::operate);
        add(1, "pause", this::pause);
        add(2, "schedule", this::schedule);
    }

    Object next() {
        return pick(calls).get();
    }

    List<Object> dump() {
        List<Object> all = new ArrayList<>();
        for (TaskStatus task : queue.tasks().list(10_000)) {
            all.add(task);
            all.addAll(queue.history(task.id()));
            all.add(steps.dump(task.id()));
        }
        all.addAll(queue.deaths());
        all.addAll(queue.workers());
        all.addAll(queue.kinds());
        all.addAll(queue.batches().list(100));
        all.addAll(queue.schedules().list("", 100));
        all.addAll(queue.overview().workloads());
        all.addAll(queue.overview().blockedKeys());
        all.add(List.of(queue.pauses().kinds(), queue.pauses().queues()));
        return all;
    }

    @Override
    public void close() {
        session.close();
        queue.close();
    }

    private void add(int weight, String name, Supplier<Object> call) {
        calls.addAll(Collections.nCopies(weight, () -> List.of(name, call.get())));
    }

    private List<Task<String>> tasks() {
        return Stream.generate(this::task).limit(1 + random.nextInt(4)).toList();
    }

    private Task<String> task() {
        Task<String> task = taskWithoutKey();
        UniqueKey key = new UniqueKey(
                "key" + random.nextInt(2),
                ofMinutes(15L * random.nextInt(2)),
                pick(List.of(UniqueKey.OnDuplicate.values())));
        return random.nextInt(3) == 0 ? task.uniqueBy(key) : task;
    }

    private Task<String> taskWithoutKey() {
        TaskKind<String> kind = pick(ENQUEUED);
        Task<String> task = kind.task("x".repeat(random.nextInt(20)));
        task = kind.limits().arePerKey() || random.nextInt(6) == 0 ? task.flowKey("höst" + random.nextInt(2)) : task;
        if (kind.limits().order() == KeyOrder.ANY) {
            task = task.priority(random.nextInt(5) / 3).queue(random.nextInt(5) == 0 ? "slow" : "default");
        }
        task = random.nextInt(6) == 0 ? task.expiresAfter(ofMinutes(1 + random.nextInt(60))) : task;
        return random.nextInt(4) == 0 ? task.delayedBy(ofSeconds(random.nextInt(300))) : task;
    }

    /** Mostly the same worker claims, so that the store uses what it remembers from the last claim. */
    private Object claim() {
        claimer = random.nextInt(5) == 0 ? 1 - claimer : claimer;
        long worker = workers[claimer];
        List<Demand> demands = SCOPE.queues().stream()
                .map(name -> new Demand(name, random.nextInt(4), random.nextInt(3), 1 + random.nextInt(60)))
                .toList();
        List<RunId> successes =
                runsOf(worker).filter(run -> random.nextInt(4) == 0).toList();
        List<ClaimRequest.Cap> caps = Stream.of(Set.of("mail", "post"), Set.of("polite"))
                .filter(names -> random.nextInt(4) == 0)
                .map(names -> new ClaimRequest.Cap(names, random.nextInt(3)))
                .toList();
        Set<String> quick = Set.of("mail", "polite", "strict");
        ClaimResult result =
                session.claims().claim(worker, new ClaimRequest(successes, demands, quick::contains, caps));
        return List.of(result.succeeded(), result.claims());
    }

    private Stream<RunId> runsOf(long worker) {
        return session.polls().poll(worker, SCOPE, List.of(), true).runs().stream()
                .sorted(comparing(RunId::task));
    }

    private Object batch() {
        String name = "batch" + random.nextInt(2);
        try {
            return switch (random.nextInt(8)) {
                case 0 -> queue.batches().cancel(name);
                case 1 -> queue.batches().delete(name);
                case 2, 3 -> queue.enqueue(task().inBatch(name));
                default ->
                    queue.enqueueBatch(
                            Batch.named(name).then(FETCH.task("after")).retainedFor(ofMinutes(20)), tasks());
            };
        } catch (IllegalStateException closed) {
            return closed.getMessage();
        }
    }

    /** Makes the call mostly on tasks that a worker owns, and sometimes in the name of another worker or run. */
    private Object withTasks(BiFunction<Long, List<RunId>, Object> call) {
        long owner = worker();
        List<RunId> ids = runsOf(owner)
                .map(run -> random.nextInt(10) == 0 ? new RunId(run.task(), run.claim() - 1) : run)
                .filter(id -> random.nextBoolean())
                .toList();
        return call.apply(random.nextInt(8) == 0 ? 1 + random.nextLong(lastWorker) : owner, ids);
    }

    private Transition ending(StoredTask task) {
        RetryPolicy policy = new RetryPolicy(
                HANDLED.stream()
                        .filter(kind -> kind.name().equals(task.kind()))
                        .findAny()
                        .orElse(MAIL),
                random);
        return switch (random.nextInt(9)) {
            case 7 -> policy.sandboxCrashed(task, List.of());
            case 8 -> policy.stuck(task, List.of(), true, ofSeconds(30));
            case 0 -> RetryPolicy.handBack(task);
            case 1 -> RetryPolicy.snooze(task, ofSeconds(random.nextInt(3)));
            case 2 -> policy.stopped(task);
            case 3 -> policy.permanentFailure(task, List.of(FAILURE));
            default -> policy.failure(task, List.of(FAILURE));
        };
    }

    private Object write(long worker, List<RunId> ids) {
        List<Object> results = new ArrayList<>();
        session.runs()
                .setStuck(
                        worker,
                        ids.stream().filter(id -> random.nextInt(4) == 0).toList());
        for (RunId id : ids) {
            results.add(session.runs().update(worker, Map.of(id, RunUpdate.of(new Progress(random.nextInt(9), 9)))));
            results.add(session.handlers().readCheckpoint(id.task()).map(Arrays::toString));
            results.add(session.handlers()
                    .saveCheckpoint(worker, id, new byte[] {(byte) random.nextInt(2)}, Map.of("saves", 1L), null));
            results.add(session.runs().update(worker, Map.of(id, RunUpdate.of(FAILURE))));
            results.add(session.runs()
                    .checkTransactions(
                            worker,
                            List.of(new RunStore.TransactionCheck(
                                    new Claim(id.task(), id.claim(), "default", "mail", 0, 0, 0),
                                    random.nextBoolean(),
                                    false))));
            results.add(session.handlers().batchOf(id.task()));
        }
        return results;
    }

    private Object die() {
        int index = random.nextInt(workers.length);
        long worker = workers[index];
        session.heartbeats().send(worker, METRICS);
        Object result = random.nextInt(6) == 0
                ? session.workers().leave(worker, RetryPolicy::handBack)
                : session.workers()
                        .recover(
                                worker,
                                evidence -> Optional.of(DeathPolicy.decide(evidence, Death.Cause.LOCK_FREED, Set.of())))
                        .map(decision -> List.of(
                                decision.transitions(),
                                decision.kinds(),
                                decision.culprits(),
                                decision.evidence().pastDeaths()));
        workers[index] = join();
        return result;
    }

    private Object isolate() {
        long worker = worker();
        IsolationStore isolation = session.isolation();
        List<Object> results = new ArrayList<>();
        for (String kind : session.polls().poll(worker, SCOPE, List.of(), false).toIsolate().stream()
                .limit(1)
                .toList()) {
            results.add(isolation.preview(
                    worker, kind, AdmissionPolicy.isolate(kind, SCOPE.queues(), Admission.Action.NONE)));
            results.add(isolation.reserve(
                    worker, kind, SCOPE.queues(), usage -> results.add(usage) && SuspectPolicy.mayIsolate(usage)));
            isolation
                    .claim(worker, kind, AdmissionPolicy.isolate(kind, SCOPE.queues(), Admission.Action.CLAIM_ALONE))
                    .ifPresent(task -> {
                        results.add(task);
                        if (random.nextInt(3) == 0) {
                            Set<Long> epochs = task.counters().evidence().stream()
                                    .map(Interruption::epoch)
                                    .collect(toSet());
                            results.add(isolation.recordSurvival(
                                    epochs,
                                    ofMinutes(6),
                                    ofMinutes(10),
                                    suspects -> ForgivenessPolicy.decide(suspects, SETTINGS, ofSeconds(1))));
                            results.add(session.runs().update(worker, Map.of(task.run(), RunUpdate.END_OF_ISOLATION)));
                            isolation.release(worker);
                        }
                    });
        }
        return results;
    }

    private Object upkeep() {
        UpkeepStore upkeep = session.upkeep();
        List<Object> results = new ArrayList<>();
        results.add(upkeep.fire(SCOPE, schedule -> FireTimes.firing(schedule, POISON, Duration.ofSeconds(1))));
        results.add(upkeep.promote());
        results.add(session.batches().endFinished());
        upkeep.findExpiredHistory(Retention.defaults()).stream()
                .sorted(comparing(ExpiredHistory::kind))
                .forEach(expired -> results.add(List.of(expired, upkeep.deleteHistory(expired))));
        return results;
    }

    private Object read() {
        beforePoll.run();
        long worker = worker();
        return List.of(
                session.batches().endFinished(),
                session.polls()
                        .poll(
                                worker,
                                SCOPE,
                                session.polls().poll(worker, SCOPE, List.of(), true).runs().stream()
                                        .map(RunId::task)
                                        .toList(),
                                true),
                session.polls().remainingWork(SCOPE, ofMinutes(30), ofMinutes(1)),
                session.polls().remainingWork(SCOPE, ofMinutes(30), null),
                queries.unfinished(LongStream.of(someIds()).boxed().toList()),
                queue.tasks().childrenOf(someIds()[0]).list(100),
                session.workers().loadsAtDeath(SCOPE, ofHours(1)));
    }

    private long[] someIds() {
        long last = queue.tasks().list(10_000).stream()
                .mapToLong(TaskStatus::id)
                .max()
                .orElse(0);
        return random.longs(6, 1, last + 2).toArray();
    }

    private Object operate() {
        TaskSelection some = queue.tasks().withId(someIds());
        return switch (random.nextInt(9)) {
            case 7, 8 -> steps.retryFromStep(queue.tasks().ofKind(pick(SCOPE.kinds())));
            case 0 -> some.cancel();
            case 1 -> some.delete();
            case 2 -> some.postpone(ofMinutes(2));
            case 3 -> queue.tasks().release();
            case 4 -> queue.releaseKind(pick(SCOPE.kinds()));
            default -> queue.tasks().ofKind(pick(SCOPE.kinds())).retry();
        };
    }

    private Object pause() {
        return switch (random.nextInt(6)) {
            case 0 -> queue.pauses().pauseKind(pick(SCOPE.kinds()));
            case 1 -> queue.pauses().pauseQueue("slow");
            default ->
                List.of(
                        queue.pauses().resumeQueue("slow"),
                        queue.pauses().resumeKind("mail"),
                        queue.pauses().resumeKind("fetch"));
        };
    }

    /** All are of one kind and queue, since no order is promised among those of several. */
    private Object schedule() {
        String name = "schedule" + random.nextInt(2);
        return switch (random.nextInt(9)) {
            case 0 -> queue.schedules().pause(name);
            case 1, 2 -> queue.schedules().resume(name);
            case 3 -> queue.schedules().trigger(name);
            case 4 -> queue.schedules().delete(name);
            case 5 -> queue.scheduleAll(List.of(recurring("schedule0"), recurring("schedule1")));
            default -> queue.scheduleAll(List.of(recurring(name)));
        };
    }

    private RecurringTask recurring(String name) {
        Duration period = ofMinutes(1 + random.nextInt(2));
        return RecurringTask.of(
                name,
                pick(List.of(
                        Schedule.every(period), Schedule.every(period).catchingUp(3), Schedule.afterEachRun(period))),
                FETCH.task("tick" + random.nextInt(2)).flowKey("höst" + random.nextInt(2)));
    }

    private long join() {
        long id = ++lastWorker;
        session.workers()
                .join(new WorkerRegistration(
                        id,
                        "worker" + id,
                        id,
                        "host",
                        id,
                        ofSeconds(1),
                        ofSeconds(30),
                        SCOPE.queues(),
                        SETTINGS,
                        METRICS));
        return id;
    }

    private long worker() {
        return workers[random.nextInt(workers.length)];
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
