package dev.cordon.testkit.simulation;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.cordon.Batch;
import dev.cordon.BatchStatus;
import dev.cordon.Enqueued;
import dev.cordon.KeyOrder;
import dev.cordon.PoisonPolicy;
import dev.cordon.ResultKind;
import dev.cordon.Retention;
import dev.cordon.Schedule;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.UniqueKey;
import dev.cordon.WorkQueue;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.SimulatedJob;
import dev.cordon.testkit.simulation.model.SimulatedJob.Behaviour;
import dev.cordon.testkit.simulation.model.Violation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Enqueues a seed's tasks and declares its schedules. */
record WorkloadGenerator(GroundTruth truth, WorkQueue queue, RandomChoices random) {

    /** Nothing is trimmed, so a task that goes missing was lost. */
    private static final Retention ALL = Retention.defaults().maxAge(ofDays(3650));

    private static final PoisonPolicy POISON = PoisonPolicy.defaults()
            .quarantineAfterFailures(3)
            .failureCoolDown(ofHours(1))
            .interruptionCoolDown(SimulatedJob.COOL_DOWN)
            .giveUpAfterQuarantines(1);
    static final TaskKind<String> CLEAN_UP =
            TaskKind.of(SimulatedJob.CLEAN_UP, String.class).poison(POISON).retention(ALL);
    static final TaskKind<String> PIPELINE =
            TaskKind.of("pipeline", String.class).poison(POISON).retention(ALL).cleanUpWith(CLEAN_UP);

    /** The kind of all children. A result is the number of its job. */
    static final ResultKind<String, Integer> PART = TaskKind.of("part", String.class)
            .poison(POISON)
            .retention(ALL)
            .cleanUpWith(CLEAN_UP)
            .returning(Integer.class);

    static final TaskKind<String> FETCH =
            TaskKind.of("fetch", String.class).poison(POISON).retention(ALL);
    static final TaskKind<String> MAIL =
            TaskKind.of("mail", String.class).poison(POISON).retention(ALL).cleanUpWith(CLEAN_UP);
    static final TaskKind<String> REPORT =
            TaskKind.of("report", String.class).queue("slow").poison(POISON).retention(ALL);
    static final TaskKind<String> CHARGE = TaskKind.of("charge", String.class)
            .atMostOnce()
            .poison(POISON)
            .retention(ALL)
            .cleanUpWith(CLEAN_UP);
    static final TaskKind<String> POLITE = TaskKind.of("polite", String.class)
            .poison(POISON)
            .retention(ALL)
            .maxRunning(3)
            .maxRunningPerKey(2)
            .maxRunningPerWorker(2);
    static final TaskKind<String> METERED = TaskKind.of("metered", String.class)
            .poison(POISON)
            .retention(ALL)
            .rateLimit(3, ofSeconds(20))
            .rateLimitPerKey(2, ofMinutes(1));
    static final TaskKind<String> STRICT =
            TaskKind.of("strict", String.class).poison(POISON).retention(ALL).order(KeyOrder.STRICT);
    static final TaskKind<String> LENIENT = TaskKind.of("lenient", String.class)
            .poison(POISON)
            .retention(ALL)
            .order(KeyOrder.SKIP_STUCK)
            .maxRunning(1);
    /** Its tasks are healthy and quick, and have slots of their own. */
    static final TaskKind<String> QUICK = TaskKind.of(SimulatedJob.QUICK, String.class)
            .queue(SimulatedJob.QUICK)
            .poison(POISON)
            .retention(ALL);

    static final List<TaskKind<String>> PLAIN = List.of(FETCH, MAIL, REPORT, CHARGE);
    static final List<TaskKind<String>> KINDS = List.of(FETCH, MAIL, REPORT, CHARGE, POLITE, METERED, STRICT, LENIENT);

    private static final List<Behaviour> LETHAL = List.of(
            Behaviour.KILLER,
            Behaviour.KILLER_AFTER_COMPLETING,
            Behaviour.GLUTTON,
            Behaviour.LEAKER,
            Behaviour.SANDBOX_KILLER);

    /** Spreads the work over the given time. */
    void plan(Duration span) {
        boolean withKillers = !random.oneIn(4);
        for (int bursts = random.between(1, 4); bursts > 0; bursts--) {
            truth.system.after(bursts == 1 ? Duration.ZERO : random.upTo(span), () -> burst(withKillers));
        }
        for (int schedules = random.between(-2, 2); schedules > 0; schedules--) {
            Duration period = span.dividedBy(random.between(2, 8));
            queue.schedule(
                    "schedule-" + schedules,
                    random.oneIn(2) ? Schedule.every(period) : Schedule.afterEachRun(period),
                    keyed(job(random.pick(KINDS), behaviour(withKillers), duration())));
        }
        if (random.oneIn(4)) {
            replaceOften(
                    job(
                            random.pick(List.of(FETCH, REPORT)),
                            withKillers && random.oneIn(2) ? Behaviour.KILLER : behaviour(false),
                            duration()),
                    span);
        }
        for (int count = 6; count > 0; count--) {
            truth.system.after(
                    random.upToOneOf(
                            span,
                            span.plusMinutes(30),
                            span.plus(SimulatedJob.COOL_DOWN).plusMinutes(30)),
                    () -> queue.enqueue(
                            job(QUICK, Behaviour.HEALTHY, ofMillis(100)).task()));
        }
    }

    /** Spreads pipelines over the first half of the given time, in half of the seeds, and returns their number. */
    int planPipelines(Duration span) {
        int pipelines = random.oneIn(2) ? 0 : random.between(1, 4);
        for (int count = pipelines; count > 0; count--) {
            SimulatedJob job = pipeline(PIPELINE);
            Task<String> task = sometimesExpiring(job.task());
            if (random.oneIn(2)) {
                truth.replacing.add(job);
            }
            truth.system.after(
                    random.upTo(span.dividedBy(2)),
                    () -> enqueue(
                            List.of(truth.replacing.contains(job) ? task.uniqueBy("job-" + job.number()) : task)));
        }
        return pipelines;
    }

    /** New children for a pipeline. Some are pipelines themselves, unless it has a parent. */
    List<Task<String>> partsOf(GroundTruth.TaskRecord parent) {
        return Stream.generate(() -> parent.parent == null && random.oneIn(5)
                        ? pipeline(PART.kind())
                        : job(
                                PART.kind(),
                                random.oneIn(30) ? Behaviour.KILLER : behaviour(false),
                                random.upToOneOf(ofMillis(5), ofSeconds(20), ofMinutes(5))))
                .limit(parent.job.parts())
                .map(job -> sometimesExpiring(job.task()))
                .toList();
    }

    private SimulatedJob pipeline(TaskKind<String> kind) {
        return job(kind, Behaviour.PIPELINE, random.upToOneOf(ofMillis(5), ofSeconds(5)));
    }

    private Task<String> sometimesExpiring(Task<String> task) {
        return random.oneIn(10)
                ? task.expiresAfter(random.upToOneOf(ofSeconds(20), ofMinutes(5), ofHours(3))
                        .plusMillis(1))
                : task;
    }

    private void replaceOften(SimulatedJob job, Duration span) {
        truth.replacing.add(job);
        for (int i = 0; i < 15; i++) {
            truth.system.after(
                    span.multipliedBy(i).dividedBy(15),
                    () -> queue.enqueue(
                            job.task().uniqueBy(UniqueKey.of("often").replacing())));
        }
    }

    private void burst(boolean withKillers) {
        List<Task<String>> tasks = new ArrayList<>();
        if (random.oneIn(5)) {
            // Enough quick tasks for a worker to start prefetching.
            IntStream.range(0, 30)
                    .forEach(n -> tasks.add(job(MAIL, Behaviour.HEALTHY, random.upTo(ofMillis(2)))
                            .task()));
        }
        List<TaskKind<String>> kinds = random.oneIn(2) ? PLAIN : List.of(random.pick(KINDS), random.pick(KINDS));
        boolean badDeploy = withKillers && random.oneIn(25);
        Behaviour lethal = random.pick(LETHAL);
        for (int count = random.between(1, 10); count > 0; count--) {
            SimulatedJob job = badDeploy
                    ? job(kinds.get(0), lethal, duration())
                    : job(random.pick(kinds), behaviour(withKillers), duration());
            Task<String> task = keyed(job)
                    .priority(
                            job.kind().limits().order() == KeyOrder.ANY && random.oneIn(5) ? random.between(-1, 1) : 0);
            task = random.oneIn(6) ? task.delayedBy(random.upTo(ofMinutes(2))) : task;
            tasks.add(sometimesExpiring(random.oneIn(6) ? task.uniqueBy("key-" + random.between(1, 3)) : task));
        }
        for (Enqueued result : enqueue(tasks)) {
            if (queue.find(result.id()).isEmpty()) {
                throw new Violation("Nothing is lost", "Task %s was enqueued, and is not there.", result.id());
            }
        }
    }

    private List<Enqueued> enqueue(List<Task<String>> tasks) {
        Optional<BatchStatus> batch = queue.batches().find(SimulatedJob.BATCH);
        if (random.oneIn(2)
                || batch.filter(found -> found.endedAt().or(found::cancelledAt).isPresent())
                        .isPresent()) {
            return queue.enqueueAll(tasks);
        }
        if (batch.isPresent()) {
            return queue.enqueueAll(
                    tasks.stream().map(task -> task.inBatch(SimulatedJob.BATCH)).toList());
        }
        truth.followUp = job(FETCH, Behaviour.HEALTHY, duration());
        return queue.enqueueBatch(
                        Batch.named(SimulatedJob.BATCH)
                                .retainedFor(ofDays(3650))
                                .then(truth.followUp.task()),
                        tasks)
                .tasks();
    }

    private Task<String> keyed(SimulatedJob job) {
        return job.kind().limits().arePerKey() || random.oneIn(10)
                ? job.task().flowKey("host-" + random.between(1, 2))
                : job.task();
    }

    private Behaviour behaviour(boolean withKillers) {
        if (withKillers && random.oneIn(10)) {
            return random.oneIn(2) ? random.pick(LETHAL) : Behaviour.KILLER;
        }
        return random.oneIn(4)
                ? random.pick(List.of(
                        Behaviour.CHECKPOINTING,
                        Behaviour.FLAKY,
                        Behaviour.HOPELESS,
                        Behaviour.REFUSED,
                        Behaviour.SNOOZING,
                        Behaviour.HANGING,
                        Behaviour.STUCK))
                : Behaviour.HEALTHY;
    }

    private Duration duration() {
        return random.upToOneOf(ofMillis(5), ofSeconds(2), ofSeconds(20), ofMinutes(5), ofMinutes(45));
    }

    private SimulatedJob job(TaskKind<String> kind, Behaviour behaviour, Duration duration) {
        SimulatedJob job = new SimulatedJob(
                truth.jobs.size(),
                behaviour,
                behaviour == Behaviour.CHECKPOINTING ? ofMinutes(30) : duration,
                kind,
                random.oneIn(4) ? random.between(0, SimulatedJob.MAX_PADDING) : 0);
        truth.jobs.add(job);
        return job;
    }
}
