package dev.cordon.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.cordon.BlockedKey;
import dev.cordon.CrashLoop;
import dev.cordon.Finding;
import dev.cordon.KeyOrder;
import dev.cordon.KindStatus;
import dev.cordon.Overview;
import dev.cordon.PoisonPolicy;
import dev.cordon.Retention;
import dev.cordon.Schedule;
import dev.cordon.Tally;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.WorkerNotice;
import dev.cordon.WorkerStatus;
import dev.cordon.Workload;
import dev.cordon.retry.RetryPolicy;
import dev.cordon.spi.RunStore;
import dev.cordon.spi.task.Claim;
import dev.cordon.spi.worker.WorkerMetrics;
import dev.cordon.spi.worker.WorkerRegistration;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

abstract class OverviewContract extends ContractBase {
    @Test
    void anEmptyQueueHasNothingToShow() {
        Overview overview = queue.overview();

        assertThat(overview.workloads()).isEmpty();
        assertThat(overview.sinceLastDeath()).isEmpty();
        assertThat(overview.findings()).isEmpty();
    }

    @Test
    void tasksAndBytesAreCountedByQueueKindAndState() {
        TaskKind<String> fragile = MAIL.poison(PoisonPolicy.defaults().quarantineAfterFailures(1));
        ManualWorker worker = worker(fragile);
        List<Long> ids = enqueue(6, MAIL.task("12345678"));
        worker.claim(6);
        worker.succeed(ids.get(0));
        worker.failForGood(ids.get(1));
        worker.fail(ids.get(2), fragile);
        worker.handBack(ids.get(3));
        enqueue(3, MAIL.task("12345678"));
        enqueue(3, MAIL.task("12345678").delayedBy(HOUR));
        queue.tasks().withId(enqueue(MAIL.task("12345678"))).cancel();
        enqueue(MAIL.queue("bulk").task("12345678"));
        enqueue(FETCH.task("12345678").delayedBy(HOUR));

        assertThat(queue.overview().workloads())
                .extracting(Workload::queue, Workload::kind, Workload::stored)
                .containsExactly(
                        tuple("bulk", "mail", tasks(1)),
                        tuple("default", "fetch", tasks(1)),
                        tuple("default", "mail", tasks(13)));
        assertThat(of(MAIL))
                .extracting(
                        Workload::ready,
                        Workload::delayed,
                        Workload::running,
                        Workload::quarantined,
                        Workload::failed,
                        Workload::history)
                .containsExactly(tasks(4), tasks(3), tasks(2), tasks(1), tasks(1), tasks(2));
        assertThat(of(FETCH).oldestDue()).isEmpty();
    }

    @Test
    void theOldestDueTaskIsFoundBehindHigherPriorities() {
        enqueue(MAIL.task("old").priority(-5));
        advanceClock(MOMENT.multipliedBy(5));
        enqueue(MAIL.task("new").priority(5));
        enqueue(MAIL.task("new"));

        assertThat(of(MAIL).oldestDue().orElseThrow()).isBetween(MOMENT.multipliedBy(5), HOUR);
    }

    @Test
    void aDelayThatHasRunOutIsDueThoughNoWorkerHasSeenIt() {
        enqueue(MAIL.task("12345678").delayedBy(MOMENT));
        advanceClock(MOMENT.multipliedBy(2));

        assertThat(of(MAIL).ready()).isEqualTo(tasks(1));
        assertThat(of(MAIL).oldestDue().orElseThrow()).isBetween(MOMENT, HOUR);
    }

    @Test
    void aTaskForATimeLongPastHasWaitedOnlySinceItWasEnqueued() {
        enqueue(MAIL.task("hi").runAt(Instant.EPOCH));

        assertThat(of(MAIL).oldestDue().orElseThrow()).isLessThan(HOUR);
    }

    @Test
    void theLastSuccessIsKnownWithNoHistoryAndMovesWithEachSuccess() {
        ManualWorker worker = worker(MAIL.retention(Retention.none()), FETCH);
        List<Long> ids = enqueue(2, MAIL.task("hi"));
        long fetch = enqueue(FETCH.task("hi"));
        worker.claim(3);
        worker.succeed(ids.get(0));
        worker.failForGood(fetch);
        advanceClock(Duration.ofSeconds(1));
        Instant first = lastSuccess(MAIL);
        worker.succeed(ids.get(1));

        assertThat(lastSuccess(MAIL)).isAfterOrEqualTo(first.plusSeconds(1));
        assertThat(of(MAIL).stored()).isEqualTo(Tally.NONE);
        assertThat(of(FETCH).sinceLastSuccess()).isEmpty();
    }

    @Test
    void aSuccessInAHandlersTransactionCountsOnceItsWorkerHasCheckedIt() {
        ManualWorker worker = worker();
        Claim ended = new Claim(1, 1, TaskKind.DEFAULT_QUEUE, MAIL.name(), 0, 0, 0);
        worker.session.runs().checkTransactions(worker.id, List.of(new RunStore.TransactionCheck(ended, false, false)));
        assertThat(queue.overview().workloads()).isEmpty();

        worker.session.runs().checkTransactions(worker.id, List.of(new RunStore.TransactionCheck(ended, true, false)));

        assertThat(of(MAIL).sinceLastSuccess()).isPresent();
    }

    @Test
    void theWorkersOfOneProcessDieAsOne() {
        workerInEpoch(1).die();
        workerInEpoch(1).die();
        workerInEpoch(2).die();
        worker();
        advanceClock(MOMENT);

        Overview overview = queue.overview();
        assertThat(overview.recentDeaths()).isEqualTo(2);
        assertThat(overview.sinceLastDeath().orElseThrow()).isBetween(MOMENT, HOUR);
        assertThat(overview.liveWorkers()).isEqualTo(1);
    }

    @Test
    void onlyLiveWorkersThatServeTheQueueAndHandleTheKindCount() {
        ManualWorker worker = worker(MAIL);
        WorkerRegistration brief = worker(FETCH).registration;
        worker.session
                .workers()
                .join(new WorkerRegistration(
                        7,
                        "brief",
                        7,
                        "host",
                        7,
                        ManualWorker.HEARTBEAT,
                        MOMENT,
                        List.of("bulk"),
                        brief.kinds(),
                        ManualWorker.METRICS));
        enqueue(MAIL.task("hi"));
        enqueue(MAIL.queue("bulk").task("hi"));
        enqueue(FETCH.queue("bulk").task("hi"));
        advanceClock(MOMENT.multipliedBy(2));

        Overview overview = queue.overview();
        assertThat(overview.workloads()).extracting(Workload::workers).containsExactly(0, 0, 1);
        assertThat(overview.liveWorkers()).isEqualTo(2);
        assertThat(overview.silentWorkers()).isEqualTo(1);
    }

    @Test
    void theLongestRunIgnoresWorkersThatHaveAStuckRun() {
        ManualWorker worker = worker();
        enqueue(MAIL.task("hi"));
        worker.claim(1);
        advanceClock(MOMENT);
        assertThat(of(MAIL).longestRun().orElseThrow()).isBetween(MOMENT, HOUR);

        worker.session.heartbeats().send(worker.id, new WorkerMetrics(1, 2, 1, 0, List.of()));

        assertThat(of(MAIL).longestRun()).isEmpty();
        assertThat(queue.overview().stuckRuns()).isEqualTo(1);
    }

    @Test
    void aPauseOfItsQueueOrItsKindShowsOnAWorkload() {
        enqueue(MAIL.queue("bulk").task("hi"));
        enqueue(FETCH.task("hi"));
        enqueue(MAIL.task("hi"));
        queue.pauses().pauseQueue("bulk");
        queue.pauses().pauseKind("fetch");

        assertThat(queue.overview().workloads()).extracting(Workload::paused).containsExactly(true, true, false);
    }

    @Test
    void schedulesAreDueUntilTheyFireUnlessTheyArePaused() {
        for (String name : List.of("paused", "first", "second")) {
            queue.schedule(name, Schedule.every(HOUR), MAIL.task("hi"));
            advanceClock(MOMENT);
        }
        queue.schedules().pause("paused");

        Workload.DueSchedules due = of(MAIL).dueSchedules().orElseThrow();
        assertThat(due.count()).isEqualTo(2);
        assertThat(due.latest()).isEqualTo("first");
        assertThat(due.lateBy()).isBetween(MOMENT.multipliedBy(2), HOUR);

        worker().fire();
        assertThat(of(MAIL).dueSchedules()).isEmpty();
    }

    @Test
    void aKindOnTrialIsListed() {
        enqueue(MAIL.task("hi"));
        makeSuspects();
        enqueue(MAIL.task("another"));
        crashWithAllDueTasks();

        assertThat(queue.overview().troubledKinds())
                .extracting(KindStatus::name, KindStatus::state)
                .containsExactly(tuple("mail", KindStatus.State.ON_TRIAL));
    }

    @Test
    void aFailedOrQuarantinedHeadShowsForAsLongAsTasksWaitBehindIt() {
        TaskKind<String> kind =
                MAIL.order(KeyOrder.STRICT).poison(PoisonPolicy.defaults().quarantineAfterFailures(1));
        ManualWorker worker = worker(kind);
        long failed = enqueue(3, kind.task("hi").flowKey("a")).get(0);
        long quarantined = enqueue(2, kind.task("hi").flowKey("b")).get(0);
        long last = enqueue(kind.task("hi").flowKey("nothing behind"));
        worker.claimOnly(kind, 3);
        worker.failForGood(failed);
        worker.fail(quarantined, kind);
        worker.failForGood(last);

        assertThat(queue.overview().blockedKeys())
                .containsExactly(
                        new BlockedKey("default", "mail", "a", failed, TaskState.FAILED),
                        new BlockedKey("default", "mail", "b", quarantined, TaskState.QUARANTINED));
        assertThat(of(kind).blockedKeys()).isEqualTo(2);
        assertThat(of(kind).oldestDue()).isPresent();
        assertThat(of(kind).oldestRunnable()).isEmpty();

        queue.tasks().withId(failed).delete();
        assertThat(queue.overview().blockedKeys())
                .extracting(BlockedKey::flowKey)
                .containsExactly("b");
        assertThat(of(kind).oldestRunnable()).isPresent();
    }

    @Test
    void allBlockedKeysAreCountedAndOnlyTheFirstAreListed() {
        TaskKind<String> kind = MAIL.order(KeyOrder.STRICT);
        ManualWorker worker = worker(kind);
        int keys = Overview.LISTED_KEYS + 1;
        queue.enqueueAll(IntStream.range(0, 2 * keys)
                .mapToObj(n -> kind.task("hi").flowKey("key " + n % keys))
                .toList());
        List<Long> heads = ids(worker.claimOnly(kind, keys)).stream().sorted().toList();
        worker.session
                .runs()
                .finish(
                        worker.id,
                        heads.stream().map(worker::run).toList(),
                        task -> new RetryPolicy(kind, new Random(1))
                                .permanentFailure(task, List.of(ManualWorker.FAILURE)));

        assertThat(of(kind).blockedKeys()).isEqualTo(keys);
        assertThat(queue.overview().blockedKeys())
                .extracting(BlockedKey::taskId)
                .isEqualTo(heads.subList(0, Overview.LISTED_KEYS));
    }

    @Test
    void noKeyIsBlockedWhereTheRestMayPass() {
        TaskKind<String> kind = MAIL.order(KeyOrder.SKIP_STUCK);
        ManualWorker worker = worker(kind);
        long head = enqueue(2, kind.task("hi").flowKey("a")).get(0);
        worker.claimOnly(kind, 1);
        worker.failForGood(head);

        assertThat(queue.overview().blockedKeys()).isEmpty();
        assertThat(of(kind).oldestRunnable()).isPresent();
    }

    @Test
    void tasksThatWaitForARateAreDueButNotRunnable() {
        TaskKind<String> whole = MAIL.rateLimit(1, HOUR);
        TaskKind<String> perKey = FETCH.rateLimitPerKey(1, HOUR);
        ManualWorker worker = worker(whole, perKey);
        enqueue(2, whole.task("hi"));
        enqueue(2, perKey.task("hi").flowKey("a"));
        assertThat(queue.overview().workloads())
                .allMatch(work -> work.oldestRunnable().isPresent());

        worker.claimOnly(whole, 2);
        worker.claimOnly(perKey, 2);
        assertThat(queue.overview().workloads())
                .allMatch(work ->
                        work.oldestDue().isPresent() && work.oldestRunnable().isEmpty());

        enqueue(perKey.task("hi").flowKey("b").delayedBy(MOMENT));
        advanceClock(MOMENT.multipliedBy(2));
        assertThat(of(perKey).oldestRunnable()).isPresent();
    }

    private Workload of(TaskKind<?> kind) {
        return of(queue.overview(), kind);
    }

    private static Workload of(Overview overview, TaskKind<?> kind) {
        return overview.workloads().stream()
                .filter(work -> work.queue().equals(TaskKind.DEFAULT_QUEUE)
                        && work.kind().equals(kind.name()))
                .findAny()
                .orElseThrow();
    }

    private Instant lastSuccess(TaskKind<?> kind) {
        Overview overview = queue.overview();
        return overview.takenAt().minus(of(overview, kind).sinceLastSuccess().orElseThrow());
    }

    /** A count of tasks that have 10 bytes each. */
    private static Tally tasks(int count) {
        return new Tally(count, count * 10L, false);
    }

    @Test
    void aCrashLoopWithACulpritIsContainedUntilThreeDeathsHaveNone() {
        long culprit = enqueue(MAIL.task("huge"));
        makeSuspects();
        crashAlone(MAIL);
        queue.tasks().withId(culprit).cancel();

        assertThat(queue.overview().crashLoop())
                .contains(new CrashLoop(CrashLoop.State.CONTAINED, List.of(culprit), 0));
        assertThat(queue.overview().isHealthy()).isTrue();

        IntStream.range(0, 3).forEach(unused -> worker().die());
        assertThat(queue.overview().crashLoop()).contains(new CrashLoop(CrashLoop.State.ONGOING, List.of(culprit), 3));
        assertThat(queue.overview().isHealthy()).isFalse();
    }

    @Test
    void aWorkerHasItsNoticesAndStuckTasksAndIsSilentPastItsLease() {
        ManualWorker worker = worker();
        long task = worker.claim(MAIL, enqueue(MAIL.task("hi")));
        WorkerNotice notice = new WorkerNotice(Finding.Type.STUCK_RUN, "It is stuck.");
        worker.session.runs().setStuck(worker.id, List.of(worker.run(task)));
        worker.session.heartbeats().send(worker.id, new WorkerMetrics(1, 2, 1, 0, List.of(notice)));
        worker.session
                .workers()
                .join(new WorkerRegistration(
                        7,
                        "brief",
                        7,
                        "host",
                        7,
                        ManualWorker.HEARTBEAT,
                        MOMENT,
                        List.of("bulk"),
                        worker.registration.kinds(),
                        ManualWorker.METRICS));
        advanceClock(MOMENT.multipliedBy(2));

        assertThat(queue.workers())
                .extracting(WorkerStatus::silent, WorkerStatus::notices, WorkerStatus::stuckTasks)
                .containsExactly(tuple(false, List.of(notice), List.of(task)), tuple(true, List.of(), List.of()));
    }
}
