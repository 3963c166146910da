package dev.cordon.it.connection;

import static dev.cordon.Enqueued.Outcome.ADDED;
import static dev.cordon.Enqueued.Outcome.REPLACED;
import static dev.cordon.Enqueued.Outcome.TURNED_AWAY;
import static dev.cordon.TaskState.CANCELLED;
import static dev.cordon.TaskState.DELAYED;
import static dev.cordon.TaskState.FAILED;
import static dev.cordon.TaskState.QUARANTINED;
import static dev.cordon.TaskState.READY;
import static dev.cordon.TaskState.RUNNING;
import static dev.cordon.TaskState.SUCCEEDED;
import static dev.cordon.it.support.PostgresTestBase.waitUntil;
import static java.time.temporal.ChronoUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.cordon.Backoff;
import dev.cordon.Batch;
import dev.cordon.BatchStatus;
import dev.cordon.BlockedKey;
import dev.cordon.Enqueued;
import dev.cordon.KeyOrder;
import dev.cordon.KindStatus;
import dev.cordon.Overview;
import dev.cordon.PermanentFailure;
import dev.cordon.PoisonPolicy;
import dev.cordon.Progress;
import dev.cordon.Retention;
import dev.cordon.Run;
import dev.cordon.Schedule;
import dev.cordon.ScheduleStatus;
import dev.cordon.Snooze;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.Throughput;
import dev.cordon.UniqueKey;
import dev.cordon.WorkQueue;
import dev.cordon.Worker;
import dev.cordon.WorkerBuilder;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;

/** Uses each part of the public API on an empty queue, and checks every result. */
public final class WholeApiCheck {
    /** Text that breaks careless quoting, escaping, array syntax and case conversion. */
    private static final String AWKWARD = "I'm \"İı\" \\x00 {NULL, ?} :a $1 %d ۱۲ 😀";

    private static final Instant FAR_OFF = Instant.parse("2100-03-28T01:30:00.123456Z");
    private static final Duration LONG = Duration.ofDays(400).plusMillis(1500);
    private static final Duration MOMENT = Duration.ofMillis(10);

    record Note(String text, double amount, Instant at) {
        static Note of(String text) {
            return new Note(text, -1234.5, FAR_OFF);
        }
    }

    private static final TaskKind<Note> PLAIN = kind("plain");
    private static final TaskKind<Note> RESUMING = kind("resuming");
    private static final TaskKind<Note> FAILING = kind("failing")
            .poison(PoisonPolicy.defaults().quarantineAfterFailures(2).failureCoolDown(LONG));
    private static final TaskKind<Note> WAITING = kind("waiting").atMostOnce();
    private static final TaskKind<Note> ORDERED = kind("ordered").order(KeyOrder.STRICT);
    private static final TaskKind<Note> LIMITED = kind("limited")
            .maxRunning(2)
            .maxRunningPerKey(1)
            .rateLimit(1000, Duration.ofMillis(1500))
            .rateLimitPerKey(1, LONG);
    private static final TaskKind<Note> FORGOTTEN = kind("forgotten").retention(Retention.none());
    private static final TaskKind<Note> IDLE = kind("idle").queue("unserved");

    private final WorkQueue queue;
    private final DataSource pool;
    private final Instant began = Instant.now();
    private final Map<Long, Note> received = new ConcurrentHashMap<>();
    private final List<Instant> fireTimes = new CopyOnWriteArrayList<>();
    private final List<BatchStatus> batchesSeen = new CopyOnWriteArrayList<>();
    private final List<String> inOrder = new CopyOnWriteArrayList<>();
    private final AtomicBoolean snoozed = new AtomicBoolean();
    private volatile boolean repaired;

    public WholeApiCheck(WorkQueue queue, DataSource pool) {
        this.queue = queue;
        this.pool = pool;
    }

    public void run() throws Exception {
        enqueueInEveryForm();
        useUniqueKeys();
        enqueueInTransactions();
        selectAndChange();
        changeInTransactions();
        try (Worker worker = worker().start()) {
            resumeFromCheckpoints();
            retryQuarantineAndFail();
            cancelARun();
            keepLimitsAndOrder();
            fireSchedules();
            endBatches();
            pauseAndResume();
            readTheOverview();
        }
        runAsABatchJob();
        surviveADeath();
    }

    private static TaskKind<Note> kind(String name) {
        return TaskKind.of(name, Note.class).backoff(Backoff.fixed(MOMENT));
    }

    private WorkerBuilder worker() {
        return queue.worker()
                .heartbeat(Duration.ofMillis(50))
                .pollInterval(Duration.ofMillis(20))
                .handle(PLAIN, (note, run) -> {
                    received.put(run.taskId(), note);
                    run.fireTime().ifPresent(fireTimes::add);
                    run.batch().ifPresent(batchesSeen::add);
                })
                .handle(RESUMING, this::resume)
                .handle(FAILING, (note, run) -> {
                    if (!repaired) {
                        throw note.text().equals("for good") ? new PermanentFailure(AWKWARD) : new IOException(AWKWARD);
                    }
                })
                .handle(WAITING, (note, run) -> {
                    run.progress(1234, 5678);
                    new CountDownLatch(1).await();
                })
                .handle(ORDERED, (note, run) -> {
                    if (note.text().equals("stuck")) {
                        throw new PermanentFailure("Stuck");
                    }
                    inOrder.add(note.text());
                })
                .handle(LIMITED, (note, run) -> {})
                .handle(FORGOTTEN, (note, run) -> {});
    }

    private void enqueueInEveryForm() {
        Note note = Note.of(AWKWARD);
        long one = queue.enqueue(IDLE.task(note).priority(-32768)).id();
        List<Enqueued> alike = queue.enqueueAll(List.of(IDLE.task(note), IDLE.task(Note.of("second"))));
        List<Enqueued> mixed = queue.enqueueAll(List.of(
                IDLE.task(note).runAt(FAR_OFF),
                IDLE.task(note).delayedBy(LONG).flowKey(AWKWARD),
                IDLE.task(note).runAt(Instant.EPOCH).queue("other").flowKey("NULL")));

        assertThat(status(one).priority()).isEqualTo(-32768);
        assertThat(status(one).createdAt()).isCloseTo(began, within(5, MINUTES));
        assertThat(alike).allMatch(task -> status(task.id()).state() == READY);
        assertThat(payload(alike.get(0).id())).isEqualTo(payload(one)).contains("İı", "-1234.5");
        assertThat(payload(mixed.get(0).id())).isEqualTo(payload(one));
        assertThat(status(mixed.get(0).id()).runAt()).isEqualTo(FAR_OFF);
        assertThat(status(mixed.get(0).id()).flowKey()).isEmpty();
        TaskStatus delayed = status(mixed.get(1).id());
        assertThat(delayed.runAt()).isEqualTo(delayed.createdAt().plus(LONG));
        assertThat(delayed.flowKey()).contains(AWKWARD);
        TaskStatus overdue = status(mixed.get(2).id());
        assertThat(List.of(overdue.queue(), overdue.state(), overdue.flowKey()))
                .containsExactly("other", READY, Optional.of("NULL"));
        assertThat(queue.tasks().delete().count()).isEqualTo(6);
    }

    private void useUniqueKeys() {
        UniqueKey key = UniqueKey.of(AWKWARD).heldAfterEnd(LONG);
        Enqueued first = queue.enqueue(IDLE.task(Note.of("first")).uniqueBy(key));
        List<Enqueued> later = queue.enqueueAll(List.of(
                IDLE.task(Note.of("ignored")).uniqueBy(key),
                IDLE.task(Note.of("unkeyed")),
                IDLE.task(Note.of("replaced")).uniqueBy(key.replacing()),
                IDLE.task(Note.of("debounced")).uniqueBy(key.debouncing()).runAt(FAR_OFF)));

        assertThat(later).extracting(Enqueued::outcome).containsExactly(TURNED_AWAY, ADDED, REPLACED, REPLACED);
        assertThat(status(first.id()).uniqueKey()).contains(AWKWARD);
        assertThat(status(first.id()).runAt()).isEqualTo(FAR_OFF);
        assertThat(payload(first.id())).contains("debounced");
        task(first.id()).cancel();
        assertThat(queue.enqueue(IDLE.task(Note.of("too soon")).uniqueBy(key)).outcome())
                .isEqualTo(TURNED_AWAY);
        assertThat(queue.tasks().delete().count()).isEqualTo(2);
    }

    private void enqueueInTransactions() throws SQLException {
        for (boolean commit : List.of(false, true)) {
            inTransaction(commit, connection -> {
                var publisher = queue.within(connection);
                Note note = Note.of(AWKWARD);
                publisher.enqueue(IDLE.task(note));
                publisher.enqueueAll(List.of(IDLE.task(note), IDLE.task(note)));
                publisher.enqueueAll(
                        List.of(IDLE.task(note).uniqueBy("key"), IDLE.task(note).delayedBy(LONG)));
                publisher.enqueueBatch(Batch.named("joined").then(IDLE.task(note)), List.of(IDLE.task(note)));
                publisher.schedule("joined", Schedule.every(LONG), IDLE.task(note));
            });

            assertThat(queue.tasks().count()).isEqualTo(commit ? 6 : 0);
            assertThat(queue.batches().delete("joined")).isEqualTo(commit);
            assertThat(queue.schedules().delete("joined")).isEqualTo(commit);
        }
        queue.tasks().delete();
    }

    private void selectAndChange() {
        long small =
                queue.enqueue(IDLE.task(Note.of("INDIGO")).flowKey(AWKWARD)).id();
        long large = queue.enqueue(IDLE.task(Note.of("x".repeat(3000))).uniqueBy(AWKWARD))
                .id();
        TaskSelection idle = queue.tasks().ofKind("idle").inQueue("unserved");

        assertThat(ids(idle.inState(READY, DELAYED))).containsExactly(small, large);
        assertThat(ids(idle.after(small))).containsExactly(large);
        assertThat(ids(idle.before(large))).containsExactly(small);
        assertThat(ids(idle.withFlowKey(AWKWARD))).containsExactly(small);
        assertThat(ids(idle.containing("indigo"))).containsExactly(small);
        assertThat(ids(idle.containing(AWKWARD))).containsExactly(small, large);
        assertThat(ids(idle.suspects())).isEmpty();
        assertThat(List.of(TaskSelection.Order.values()))
                .extracting(order -> idle.list(order, 1).get(0).id())
                .containsExactly(small, large, large, small);
        assertThat(idle.payloads(2, 10).get(large).bytes()).hasSize(10);

        assertThat(task(small).postpone(LONG).count()).isOne();
        assertThat(status(small).runAt()).isCloseTo(began.plus(LONG), within(5, MINUTES));
        assertThat(idle.cancel().count()).isEqualTo(2);
        assertThat(history(small)).containsExactly(TaskEvent.Type.POSTPONED, TaskEvent.Type.CANCELLED);
        assertThat(idle.inState(CANCELLED).delete().count()).isEqualTo(2);
    }

    private void changeInTransactions() throws SQLException {
        long id = queue.enqueue(IDLE.task(Note.of("keyed")).uniqueBy(AWKWARD)).id();
        queue.scheduleWhileOpen(AWKWARD, Schedule.every(LONG), IDLE.task(Note.of("tick")));
        for (boolean commit : List.of(false, true)) {
            inTransaction(commit, connection -> {
                queue.within(connection).tasks().withUniqueKey("idle", AWKWARD).cancel();
                queue.within(connection).schedules().pause(AWKWARD);
            });

            assertThat(status(id).state()).isEqualTo(commit ? CANCELLED : READY);
            assertThat(schedule(AWKWARD).paused()).isEqualTo(commit);
        }
        assertThat(schedule(AWKWARD).orphaned()).isFalse();
        queue.schedules().delete(AWKWARD);
        queue.tasks().delete();
    }

    private void resumeFromCheckpoints() {
        long id = queue.enqueue(RESUMING.task(Note.of(AWKWARD))).id();
        long forgotten = queue.enqueue(FORGOTTEN.task(Note.of(AWKWARD))).id();

        assertThat(await(id, SUCCEEDED).attempts()).isEqualTo(2);
        assertThat(received).containsEntry(id, Note.of(AWKWARD + " saved twice"));
        waitUntil(() -> queue.find(forgotten).isEmpty());
    }

    /** It saves a checkpoint and fails, saves another in a transaction and snoozes, and then completes in a transaction. */
    private void resume(Note note, Run run) throws Exception {
        Optional<Note> saved = run.lastCheckpoint(Note.class);
        if (saved.isEmpty()) {
            run.checkpoint(Note.of(note.text() + " saved"));
            throw new IOException();
        }
        if (!snoozed.getAndSet(true)) {
            Note next = Note.of(saved.get().text() + " twice");
            inTransaction(true, connection -> run.within(connection).checkpoint(next));
            throw new Snooze(MOMENT);
        }
        received.put(run.taskId(), saved.get());
        inTransaction(true, connection -> run.within(connection).complete());
    }

    private void retryQuarantineAndFail() {
        long quarantined = queue.enqueue(FAILING.task(Note.of("for now"))).id();
        long failed = queue.enqueue(FAILING.task(Note.of("for good"))).id();

        assertThat(await(quarantined, QUARANTINED).runAt()).isAfter(began.plus(LONG.dividedBy(2)));
        assertThat(await(failed, FAILED).lastError().orElseThrow()).contains(AWKWARD);
        assertThat(history(quarantined)).contains(TaskEvent.Type.FAILED, TaskEvent.Type.QUARANTINED);
        TaskEvent failure = queue.history(quarantined).get(0);
        assertThat(failure.message()).contains(AWKWARD);
        assertThat(failure.at()).isCloseTo(began, within(5, MINUTES));
        assertThat(queue.overview().isHealthy()).isFalse();
        assertThat(queue.throughput(began.minusSeconds(600), Duration.ofDays(1), 2))
                .extracting(Throughput::failed)
                .containsExactly(1L, 0L);

        repaired = true;
        assertThat(task(quarantined).release().count()).isOne();
        assertThat(task(failed).retry().count()).isOne();
        await(quarantined, SUCCEEDED);
        await(failed, SUCCEEDED);
    }

    private void cancelARun() {
        long id = queue.enqueue(WAITING.task(Note.of(AWKWARD))).id();
        waitUntil(() -> status(id).progress().isPresent());

        assertThat(status(id).progress()).contains(new Progress(1234, 5678));
        assertThat(await(id, RUNNING).worker()).contains(queue.workers().get(0).name());
        assertThat(task(id).cancel().count()).isOne();
        await(id, CANCELLED);
    }

    private void keepLimitsAndOrder() {
        List<Enqueued> limited = queue.enqueueAll(List.of("a", "a", AWKWARD).stream()
                .map(key -> LIMITED.task(Note.of(key)).flowKey(key))
                .toList());
        List<Enqueued> ordered = queue.enqueueAll(List.of("first", "stuck", "third", "fourth").stream()
                .map(text -> ORDERED.task(Note.of(text)).flowKey(AWKWARD))
                .toList());
        long stuck = ordered.get(1).id();

        await(stuck, FAILED);
        assertThat(queue.overview().blockedKeys())
                .containsExactly(new BlockedKey("default", "ordered", AWKWARD, stuck, FAILED));
        task(stuck).delete();
        await(ordered.get(3).id(), SUCCEEDED);
        assertThat(inOrder).containsExactly("first", "third", "fourth");

        await(limited.get(0).id(), SUCCEEDED);
        await(limited.get(2).id(), SUCCEEDED);
        assertThat(status(limited.get(1).id()).state()).isIn(READY, DELAYED);
        assertThat(task(limited.get(1).id()).cancel().count()).isOne();
    }

    private void fireSchedules() {
        Map<String, Schedule> declared = Map.of(
                "cron",
                Schedule.cron("30 2 29 FEB *", ZoneId.of("Asia/Kolkata")).skippingMissed(),
                "delay",
                Schedule.afterEachRun(LONG),
                "spread",
                Schedule.cron("0 0 * * FRI", ZoneId.of("UTC")).spreadOver(Duration.ofMillis(90_500)),
                AWKWARD,
                Schedule.every(LONG).catchingUp(3));
        declared.forEach((name, schedule) -> {
            assertThat(queue.schedule(name, schedule, PLAIN.task(Note.of(name))))
                    .isTrue();
            assertThat(queue.schedule(name, schedule, PLAIN.task(Note.of(name))))
                    .isFalse();
            assertThat(schedule(name).schedule()).isEqualTo(schedule);
        });

        waitUntil(() -> succeededTicks(AWKWARD) == 1 && succeededTicks("delay") == 1);
        Instant fired = schedule(AWKWARD).lastFireTime().orElseThrow();
        assertThat(fireTimes).contains(fired);
        assertThat(schedule(AWKWARD).nextFireTime()).contains(fired.plus(LONG));
        assertThat(schedule("cron").nextFireTime())
                .contains(declared.get("cron").nextAfter(began));
        assertThat(queue.schedules().pause("cron")).isTrue();
        assertThat(schedule("cron").paused()).isTrue();
        assertThat(queue.schedules().trigger("cron")).isTrue();
        waitUntil(() -> succeededTicks("cron") == 1);
        assertThat(queue.schedules().resume("cron")).isTrue();
        assertThat(queue.schedules().list("", 10))
                .extracting(ScheduleStatus::name)
                .containsExactlyInAnyOrderElementsOf(declared.keySet());
        assertThat(declared.keySet()).allMatch(queue.schedules()::delete);
    }

    private void endBatches() {
        Batch batch = Batch.named(AWKWARD).retainedFor(LONG).then(PLAIN.task(Note.of("follow-up")));
        long delayed = queue.enqueueBatch(
                        batch, List.of(PLAIN.task(Note.of("late")).delayedBy(LONG)))
                .tasks()
                .get(0)
                .id();
        await(queue.enqueue(PLAIN.task(Note.of(AWKWARD)).inBatch(AWKWARD)).id(), SUCCEEDED);

        assertThat(queue.enqueueBatch(batch, List.of()).created()).isFalse();
        assertThat(queue.tasks().inBatch(AWKWARD).inState(DELAYED).count()).isOne();
        assertThat(queue.batches().cancel(AWKWARD)).isTrue();
        waitUntil(() -> batchesSeen.stream().anyMatch(seen -> seen.state() == BatchStatus.State.CANCELLED));
        assertThat(status(delayed).state()).isEqualTo(CANCELLED);
        assertThat(received).containsValues(Note.of(AWKWARD), Note.of("follow-up"));
        assertThat(queue.batches().list(10))
                .singleElement()
                .extracting(BatchStatus::name, BatchStatus::total, BatchStatus::succeeded, BatchStatus::cancelled)
                .containsExactly(AWKWARD, 2L, 1L, 1L);
    }

    private void pauseAndResume() {
        assertThat(queue.pauses().pauseKind("plain")).isTrue();
        assertThat(queue.pauses().pauseQueue("unserved")).isTrue();
        long paused = queue.enqueue(PLAIN.task(Note.of("paused"))).id();
        await(queue.enqueue(FAILING.task(Note.of("passes it"))).id(), SUCCEEDED);

        assertThat(status(paused).state()).isEqualTo(READY);
        assertThat(queue.pauses().kinds()).containsExactly("plain");
        assertThat(queue.pauses().queues()).containsExactly("unserved");
        assertThat(queue.pauses().resumeKind("plain")).isTrue();
        assertThat(queue.pauses().resumeQueue("unserved")).isTrue();
        await(paused, SUCCEEDED);
    }

    private void readTheOverview() {
        long waiting = queue.enqueue(IDLE.task(Note.of("waits"))).id();
        Overview overview = queue.overview();

        assertThat(overview.takenAt()).isCloseTo(began, within(5, MINUTES));
        assertThat(overview.liveWorkers()).isOne();
        assertThat(overview.workloads())
                .filteredOn(workload -> workload.kind().equals("idle"))
                .singleElement()
                .satisfies(idle -> assertThat(idle.ready().tasks()).isOne());
        assertThat(queue.workers().get(0).kinds()).contains("plain", "limited");
        assertThat(queue.kinds()).extracting(KindStatus::limits).contains(LIMITED.limits(), ORDERED.limits());
        assertThat(queue.kinds()).extracting(KindStatus::poison).contains(FAILING.poison());
        assertThat(queue.releaseKind("plain")).isFalse();
        assertThat(queue.deaths()).isEmpty();
        task(waiting).delete();
    }

    private void runAsABatchJob() throws InterruptedException {
        queue.enqueueBatch(Batch.named("job"), List.of(PLAIN.task(Note.of("one")), PLAIN.task(Note.of("two"))));
        assertThat(worker().runUntilEnded("job").succeeded()).isEqualTo(2);

        queue.enqueue(PLAIN.task(Note.of("three")));
        assertThat(worker().runUntilIdle().succeeded()).isOne();
        assertThat(queue.workers()).isEmpty();
        assertThat(queue.throughput(began.minusSeconds(600), Duration.ofHours(1), 1)
                        .get(0)
                        .succeeded())
                .as("those in the history, and the one of the kind that keeps none")
                .isEqualTo(queue.tasks().inState(SUCCEEDED).count() + 1);
    }

    private void surviveADeath() throws InterruptedException {
        TaskKind<Note> lethal = kind("lethal");
        long id = queue.enqueue(lethal.task(Note.of(AWKWARD))).id();

        worker().handle(lethal, (note, run) -> {
                    if (run.interruptions() == 0) {
                        throw new OutOfMemoryError();
                    }
                })
                .runUntilIdle();

        assertThat(status(id).state()).isEqualTo(SUCCEEDED);
        assertThat(history(id)).contains(TaskEvent.Type.INTERRUPTED);
        assertThat(queue.deaths())
                .singleElement()
                .satisfies(death -> assertThat(death.tasks().get(0).id()).isEqualTo(id));
    }

    private interface Work {
        void run(Connection connection) throws SQLException;
    }

    private void inTransaction(boolean commit, Work work) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            boolean autoCommit = connection.getAutoCommit();
            connection.setAutoCommit(false);
            try {
                work.run(connection);
                if (commit) {
                    connection.commit();
                }
            } finally {
                connection.rollback();
                connection.setAutoCommit(autoCommit);
            }
        }
    }

    private TaskSelection task(long id) {
        return queue.tasks().withId(id);
    }

    private TaskStatus status(long id) {
        return queue.find(id).orElseThrow();
    }

    private TaskStatus await(long id, TaskState state) {
        waitUntil(() -> status(id).state() == state);
        return status(id);
    }

    private String payload(long id) {
        return task(id).payloads(1, 1000).get(id).text();
    }

    private List<TaskEvent.Type> history(long id) {
        return queue.history(id).stream().map(TaskEvent::type).toList();
    }

    private ScheduleStatus schedule(String name) {
        return queue.schedules().find(name).orElseThrow();
    }

    private long succeededTicks(String schedule) {
        return queue.tasks().ofSchedule(schedule).inState(SUCCEEDED).count();
    }

    private static List<Long> ids(TaskSelection selection) {
        return selection.list(10).stream().map(TaskStatus::id).toList();
    }
}
