package dev.cordon.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.cordon.Backoff;
import dev.cordon.Batch;
import dev.cordon.HeldKey;
import dev.cordon.KeyOrder;
import dev.cordon.Limits;
import dev.cordon.PoisonPolicy;
import dev.cordon.Schedule;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.UniqueKey;
import dev.cordon.retry.RetryPolicy;
import dev.cordon.spi.PollStore;
import dev.cordon.spi.claim.ClaimRequest;
import dev.cordon.spi.claim.ClaimResult;
import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.task.Claim;
import dev.cordon.spi.task.RunId;
import dev.cordon.spi.task.StoredTask;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

abstract class FlowContract extends ContractBase {
    private static final PoisonPolicy FRAGILE = PoisonPolicy.defaults().quarantineAfterFailures(1);

    @Test
    void aKindsLimitAppliesAcrossWorkersQueuesAndNames() {
        TaskKind<String> kind = FETCH.aliases("get").maxRunning(3);
        ManualWorker first = worker(kind);
        ManualWorker second = workerIn(List.of("default", "other"), kind);
        List<Long> ids = enqueue(2, kind.task("hi"));
        TaskKind<String> old = TaskKind.of("get", String.class);
        enqueue(3, old.task("hi"));
        enqueue(kind.task("hi").queue("other"));

        assertThat(ids(first.claimOnly(kind, 10))).isEqualTo(ids);
        assertThat(second.claimOnly(old, 10)).hasSize(1);
        assertThat(second.claimOnly(kind.queue("other"), 1)).isEmpty();

        first.succeed(ids.get(0));
        assertThat(second.claimOnly(old, 10)).hasSize(1);
    }

    @Test
    void eachKeyHasItsOwnLimitAndAFullKeyBlocksNoOther() {
        TaskKind<String> kind = FETCH.maxRunningPerKey(2);
        ManualWorker worker = worker(kind);
        List<Long> busy = enqueue(50, kind.task("hi").flowKey("busy"));
        assertThat(ids(worker.claimOnly(kind, 10))).isEqualTo(busy.subList(0, 2));

        List<Long> quiet = enqueue(3, kind.task("hi").flowKey("quiet"));

        assertThat(ids(worker(kind).claimOnly(kind, 10))).isEqualTo(quiet.subList(0, 2));
    }

    @Test
    void keysTakeTurnsThoughTheKindHasNoLimits() {
        ManualWorker worker = worker();
        enqueue(100, FETCH.task("hi").flowKey("large"));
        enqueue(3, FETCH.task("hi").flowKey("small"));

        IntStream.range(0, 6).forEach(turn -> worker.claimOnly(FETCH, 1));

        assertThat(queue.tasks().withFlowKey("small").inState(TaskState.RUNNING).count())
                .isEqualTo(3);
        assertThat(worker.claimOnly(FETCH, 20)).hasSize(20);
    }

    @Test
    void aClaimUsesThePermitsOfTheSuccessesThatItRecords() {
        TaskKind<String> kind = FETCH.maxRunning(1).order(KeyOrder.STRICT);
        ManualWorker worker = worker(kind);
        List<Long> ids = enqueue(3, kind.task("hi").flowKey("a"));
        worker.claim(kind, ids.get(0));
        RunId stale = new RunId(ids.get(0), worker.run(ids.get(0)).claim() + 1);

        ClaimResult refused = worker.claim(request(List.of(stale), 5, 0));
        ClaimResult next = worker.claim(request(List.of(worker.run(ids.get(0))), 5, 0));

        assertThat(refused.succeeded()).isZero();
        assertThat(refused.blocked()).containsExactly("fetch");
        assertThat(next.succeeded()).isOne();
        assertThat(ids(next.claims())).containsExactly(ids.get(1));
    }

    @Test
    void aCapAppliesAcrossQueuesAndNames() {
        TaskKind<String> kind = FETCH.aliases("get");
        ManualWorker worker = workerIn(List.of("a", "b"), kind, MAIL);
        for (String queue : List.of("a", "b")) {
            enqueue(kind.task("hi").queue(queue));
            enqueue(TaskKind.of("get", String.class).task("hi").queue(queue));
            enqueue(MAIL.task("hi").queue(queue));
        }
        List<Demand> demands = List.of(new Demand("a", 9, 0, 1000), new Demand("b", 9, 0, 1000));
        List<ClaimRequest.Cap> caps = List.of(new ClaimRequest.Cap(Set.of("fetch", "get"), 3));

        List<Claim> claims = worker.claim(new ClaimRequest(List.of(), demands, name -> false, caps))
                .claims();

        assertThat(claims)
                .hasSize(5)
                .filteredOn(claim -> claim.kind().equals("mail"))
                .hasSize(2);
    }

    @Test
    void backlogsTakeTurnsAndNoneIsPrefetchedWhileTheFirstNeedsASlot() {
        TaskKind<String> slow = FETCH.maxRunning(100);
        ManualWorker worker = worker(slow, MAIL);
        enqueue(9, MAIL.task("quick"));
        enqueue(9, slow.task("slow"));

        assertThat(worker.claim(new Demand("default", 1, 1, 1000)))
                .extracting(Claim::kind)
                .containsExactly("mail", "mail");
        assertThat(worker.claim(new Demand("default", 0, 3, 1000))).isEmpty();
        assertThat(worker.claim(new Demand("default", 1, 3, 1000)))
                .extracting(Claim::kind)
                .containsExactly("fetch");
        assertThat(worker.claim(new Demand("default", 0, 3, 1000)))
                .extracting(Claim::kind)
                .containsOnly("mail")
                .hasSize(3);
    }

    @Test
    void aPrefetchedTaskCountsAgainstARateUntilAPeriodAfterItsLatestStart() {
        TaskKind<String> kind = FETCH.rateLimit(3, HOUR);
        ManualWorker worker = worker(kind);
        enqueue(9, kind.task("hi"));
        Instant claimedAt = queue.overview().takenAt();
        assertThat(worker.claim(request(List.of(), 1, 5)).claims()).hasSize(3);

        Duration opensIn = worker.claim(request(List.of(), 1, 5)).opensIn().get("fetch");

        assertThat(queue.overview().takenAt().plus(opensIn))
                .isAfterOrEqualTo(claimedAt.plus(HOUR).plus(Demand.START_WITHIN));
        assertThat(opensIn).isLessThanOrEqualTo(HOUR.plus(Demand.START_WITHIN));
    }

    @Test
    void aDeadWorkersPermitsComeBackWithItsTasks() {
        TaskKind<String> kind = FETCH.maxRunning(1).maxRunningPerKey(1);
        ManualWorker dying = worker(kind);
        ManualWorker other = worker(kind);
        List<Long> ids = enqueue(2, kind.task("hi").flowKey("a"));
        dying.claimOnly(kind, 5);
        assertThat(other.claimOnly(kind, 5)).isEmpty();

        dying.die();
        assertThat(dying.claimOnly(kind, 5)).isEmpty();
        assertThat(ids(other.claimOnly(kind, 5))).containsExactly(ids.get(0));
    }

    @Test
    void aSuspectKeepsAPermitAndObeysTheLimit() {
        TaskKind<String> kind = FETCH.maxRunning(2);
        List<Long> ids = enqueue(4, kind.task("hi"));
        for (int deaths = 0; deaths < 2; deaths++) {
            ManualWorker dying = worker(kind);
            dying.claimOnly(kind, 1);
            dying.die();
        }
        ManualWorker other = worker(kind);
        assertThat(ids(other.claimOnly(kind, 5))).containsExactly(ids.get(1));

        ManualWorker isolating = worker(kind.maxRunning(1));
        assertThat(isolating.isolate(kind)).isEmpty();
        other.succeed(ids.get(1));
        assertThat(other.claimOnly(kind, 5)).isEmpty();
        assertThat(isolating.claimReserved(kind).map(StoredTask::id)).hasValue(ids.get(0));
    }

    @Test
    void aRateAllowsSoManyStartsInAPeriodAndSpendsNoAttempts() {
        TaskKind<String> kind = FETCH.rateLimit(3, HOUR).rateLimitPerKey(2, HOUR);
        ManualWorker worker = worker(kind);
        List<Long> a = enqueue(5, kind.task("hi").flowKey("a"));
        assertThat(worker.claimOnly(kind, 10)).hasSize(2).allMatch(claim -> worker.succeed(claim.id()) == 1);
        assertThat(worker(kind).claimOnly(kind, 10)).isEmpty();

        enqueue(5, kind.task("hi").flowKey("b"));
        assertThat(worker(kind).claimOnly(kind, 10)).hasSize(1);
        assertThat(status(a.get(2)))
                .extracting(TaskStatus::state, TaskStatus::attempts)
                .containsExactly(TaskState.READY, 0);
    }

    @Test
    void aRateAllowsMoreOnceItsPeriodHasPassed() {
        TaskKind<String> kind = FETCH.rateLimit(2, MOMENT);
        ManualWorker worker = worker(kind);
        enqueue(9, kind.task("hi"));
        assertThat(worker.claimOnly(kind, 10)).hasSize(2);
        advanceClock(MOMENT);
        assertThat(worker.claimOnly(kind, 10)).hasSize(2);
    }

    @Test
    void anOrderedKeyRunsOneAtATimeThroughDelaysAndRetries() {
        TaskKind<String> kind = FETCH.order(KeyOrder.STRICT).backoff(Backoff.fixed(HOUR));
        ManualWorker worker = worker(kind);
        List<Long> ids = enqueue(2, kind.task("hi").flowKey("a"));
        long delayed = enqueue(kind.task("hi").flowKey("a").delayedBy(HOUR));
        long last = enqueue(kind.task("hi").flowKey("a"));

        assertThat(ids(worker.claimOnly(kind, 10))).containsExactly(ids.get(0));
        assertThat(worker.claimOnly(kind, 10)).isEmpty();
        worker.fail(ids.get(0), kind);
        assertThat(worker.claimOnly(kind, 10)).isEmpty();
        queue.tasks().withId(ids.get(0)).retry();
        for (long id : ids) {
            assertThat(ids(worker.claimOnly(kind, 10))).containsExactly(id);
            worker.succeed(id);
        }
        assertThat(worker.claimOnly(kind, 10)).isEmpty();
        queue.tasks().withId(delayed).cancel();
        assertThat(ids(worker.claimOnly(kind, 10))).containsExactly(last);
    }

    @Test
    void aQuarantinedOrFailedHeadBlocksItsKeyAndNoOther() {
        TaskKind<String> kind = FETCH.order(KeyOrder.STRICT).poison(FRAGILE);
        ManualWorker worker = worker(kind);
        List<Long> behind = blockTwoKeys(worker, kind);
        assertThat(worker.hasWork(MOMENT)).isFalse();
        assertThat(worker.remainingWork(HOUR).blocked()).isEqualTo(2);

        long other = enqueue(kind.task("hi").flowKey("other"));
        assertThat(worker.hasWork(MOMENT)).isTrue();
        assertThat(ids(worker.claimOnly(kind, 10))).containsExactly(other);

        queue.tasks().inState(TaskState.FAILED, TaskState.QUARANTINED).delete();
        assertThat(ids(worker.claimOnly(kind, 10))).containsExactlyInAnyOrderElementsOf(behind);
    }

    @Test
    void aFailedTaskThatWasReplacedBlocksNothing() {
        TaskKind<String> kind = FETCH.order(KeyOrder.STRICT);
        ManualWorker worker = worker(kind);
        UniqueKey key = UniqueKey.of("page").replacing();
        enqueue(kind.task("old").flowKey("a").uniqueBy(key));
        worker.failForGood(worker.claimOnly(kind, 1).get(0).id());

        long replacement = enqueue(kind.task("new").flowKey("a").uniqueBy(key));

        assertThat(worker.hasWork(MOMENT)).isTrue();
        assertThat(ids(worker.claimOnly(kind, 10))).containsExactly(replacement);
    }

    @Test
    void laterTasksCanPassAQuarantinedOrFailedHead() {
        TaskKind<String> kind = FETCH.order(KeyOrder.SKIP_STUCK).poison(FRAGILE);
        ManualWorker worker = worker(kind);
        List<Long> behind = blockTwoKeys(worker, kind);

        assertThat(ids(worker.claimOnly(kind, 10))).containsExactlyInAnyOrderElementsOf(behind);
        queue.tasks().release();
        assertThat(worker.claimOnly(kind, 10))
                .as("beside a later task of its key")
                .isEmpty();
    }

    @Test
    void aTickThatInheritsALaneStillWaitsForEarlierTasksOfItsKey() {
        TaskKind<String> kind = FETCH.order(KeyOrder.STRICT);
        ManualWorker worker = worker(kind);
        queue.schedule("site", Schedule.every(HOUR), kind.task("tick").flowKey("a"));
        worker.fire();
        long cancelled = worker.claimOnly(kind, 1).get(0).id();
        queue.tasks().cancel();
        worker.handBack(cancelled);
        long earlier = enqueue(kind.task("hi").flowKey("a"));
        queue.schedules().trigger("site");
        worker.fire();

        assertThat(ids(worker.claimOnly(kind, 10))).containsExactly(earlier);
        worker.failForGood(earlier);
        assertThat(worker.claimOnly(kind, 10)).isEmpty();
        assertThat(worker.hasWork(MOMENT)).isFalse();
        queue.tasks().withId(earlier).delete();
        assertThat(worker.claimOnly(kind, 10)).hasSize(1);
    }

    @Test
    void ticksAndReplacementsCarryTheirKeys() {
        TaskKind<String> kind = FETCH.maxRunningPerKey(1);
        ManualWorker worker = worker(kind);
        queue.schedule("site", Schedule.every(HOUR), kind.task("tick").flowKey("a"));
        worker.fire();
        UniqueKey page = UniqueKey.of("page").replacing();
        enqueue(kind.task("old").flowKey("b").uniqueBy(page));
        long replaced = enqueue(kind.task("new").flowKey("a").uniqueBy(page));

        assertThat(status(replaced).flowKey()).hasValue("a");
        assertThat(worker.claimOnly(kind, 10)).hasSize(1);
    }

    @Test
    void whatWouldBreakAStoredOrderIsRefusedByEveryKindOfEnqueue() {
        worker(MAIL.order(KeyOrder.STRICT));
        Task<String> fit = MAIL.task("hi").flowKey("a");

        for (Task<String> task : List.of(fit.priority(1), fit.queue("other"))) {
            List<ThrowingCallable> ways = List.of(
                    () -> queue.enqueueAll(List.of(fit, task)),
                    () -> queue.enqueueBatch(Batch.named("b"), List.of(task)),
                    () -> queue.enqueueBatch(Batch.named("b").then(task), List.of(fit)),
                    () -> queue.schedule("s", Schedule.every(HOUR), task));
            for (ThrowingCallable way : ways) {
                assertThatIllegalArgumentException().isThrownBy(way).withMessageContaining("order of their keys");
            }
        }

        assertThat(queue.tasks().count()).isZero();
        assertThat(queue.batches().list(1)).isEmpty();
        assertThat(queue.schedules().list("", 1)).isEmpty();
        assertThat(queue.enqueue(fit).isDuplicate()).isFalse();
    }

    @Test
    void aReleaseThatMovesAnOrderedKindCanEnqueueBeforeItsWorkersStart() {
        worker(MAIL.order(KeyOrder.STRICT));

        long id = enqueue(MAIL.order(KeyOrder.STRICT).queue("moved").task("hi").flowKey("a"));

        assertThat(status(id).queue()).isEqualTo("moved");
    }

    @Test
    void whileLiveWorkersDisagreeTheSaferSettingsApply() {
        TaskKind<String> limited = MAIL.maxRunning(1)
                .rateLimit(10, HOUR)
                .order(KeyOrder.SKIP_STUCK)
                .maxPayloadBytes(100);
        TaskKind<String> slower = MAIL.rateLimit(20, HOUR.multipliedBy(10));
        ManualWorker leaving = worker(limited);
        ManualWorker dying = worker(slower);
        enqueue(2, MAIL.task("hi"));

        ManualWorker unlimited = worker(MAIL);

        assertThat(status(MAIL).limits())
                .isEqualTo(limited.rateLimit(20, HOUR.multipliedBy(10)).limits());
        assertThat(status(MAIL).maxPayloadBytes()).isEqualTo(100);
        assertThat(unlimited.claim(2)).hasSize(1);
        leaving.session.workers().leave(leaving.id, RetryPolicy::handBack);
        assertThat(status(MAIL).limits()).isEqualTo(slower.limits());
        dying.die();
        assertThat(status(MAIL).limits()).isEqualTo(Limits.NONE);
    }

    @Test
    void nothingIsAdmittedWhileItsKindOrQueueIsPaused() {
        TaskKind<String> kind = FETCH.maxRunning(5);
        ManualWorker worker = worker(kind);
        enqueue(kind.task("hi"));

        queue.pauses().pauseQueue("default");
        assertThat(worker.claimOnly(kind, 1)).isEmpty();
        queue.pauses().resumeQueue("default");
        queue.pauses().pauseKind("fetch");
        assertThat(worker.claimOnly(kind, 1)).isEmpty();
        queue.pauses().resumeKind("fetch");
        assertThat(worker.claimOnly(kind, 1)).hasSize(1);
    }

    @Test
    void aHeldKeyWaitsOnEveryWorkerAndUnderEveryNameWhileOthersGoOn() {
        TaskKind<String> kind = FETCH.aliases("get");
        ManualWorker worker = worker(kind, MAIL);
        long snoozed = worker.claim(kind, enqueue(kind.task("hi").flowKey("a")));
        enqueue(kind.task("hi").flowKey("a"));
        enqueue(TaskKind.of("get", String.class).task("hi").flowKey("a"));
        List<Long> others = List.of(
                enqueue(kind.task("hi").flowKey("b")),
                enqueue(kind.task("hi")),
                enqueue(MAIL.task("hi").flowKey("a")));

        snoozeKey(worker, snoozed, HOUR);

        assertThat(ids(worker(kind, MAIL).claim(10))).containsExactlyInAnyOrderElementsOf(others);
        ClaimResult next = worker.claim(request(List.of(), 10, 0));
        assertThat(next.claims()).isEmpty();
        assertThat(next.opensIn().get("fetch")).isBetween(HOUR.minusMinutes(5), HOUR);
        assertThat(status(snoozed).attempts()).isZero();
        assertThat(queue.history(snoozed))
                .singleElement()
                .satisfies(event -> assertThat(event.message()).startsWith("Snoozed its whole flow key for "));
    }

    @Test
    void aHoldAppliesWithLimitsRatesAndOrder() {
        for (TaskKind<String> kind : List.of(
                TaskKind.of("limited", String.class).maxRunning(2),
                TaskKind.of("limited-per-key", String.class).maxRunningPerKey(2),
                TaskKind.of("rated", String.class).rateLimit(9, HOUR).rateLimitPerKey(5, HOUR),
                TaskKind.of("ordered", String.class).order(KeyOrder.STRICT))) {
            ManualWorker worker = worker(kind);
            long snoozed = worker.claim(kind, enqueue(kind.task("hi").flowKey("a")));
            enqueue(kind.task("hi").flowKey("a"));
            long other = enqueue(kind.task("hi").flowKey("b"));

            snoozeKey(worker, snoozed, HOUR);
            queue.tasks().ofKind(kind.name()).inState(TaskState.DELAYED).delete();

            assertThat(ids(worker.claim(10))).as(kind.name()).containsExactly(other);
        }
    }

    @Test
    void aHoldEndsAndALongerOneWinsInEitherOrder() {
        ManualWorker worker = worker();
        List<Long> longFirst = enqueue(2, FETCH.task("hi").flowKey("long first"));
        List<Long> longLast = enqueue(2, FETCH.task("hi").flowKey("long last"));
        long brief = enqueue(FETCH.task("hi").flowKey("brief"));
        worker.claim(10);
        long next = enqueue(FETCH.task("hi").flowKey("brief"));

        snoozeKey(worker, longFirst.get(0), HOUR.multipliedBy(2));
        snoozeKey(worker, longFirst.get(1), MOMENT);
        snoozeKey(worker, longLast.get(0), MOMENT);
        snoozeKey(worker, longLast.get(1), HOUR);
        snoozeKey(worker, brief, MOMENT);
        advanceClock(MOMENT);
        worker.fire();

        assertThat(ids(worker.claim(10))).containsExactlyInAnyOrder(brief, next);
        assertThat(queue.overview().heldKeys())
                .containsExactly(
                        new HeldKey(
                                "fetch", "long first", status(longFirst.get(0)).runAt(), longFirst.get(0)),
                        new HeldKey(
                                "fetch", "long last", status(longLast.get(1)).runAt(), longLast.get(1)));
    }

    @Test
    void aHoldAppliesToTasksThatWereHandedBackOrInterrupted() {
        ManualWorker worker = worker();
        List<Long> held = enqueue(3, FETCH.task("hi").flowKey("a"));
        long other = enqueue(FETCH.task("hi").flowKey("b"));
        worker.claim(10);

        snoozeKey(worker, held.get(0), HOUR);
        worker.handBack(held.get(1));
        worker.die();
        advanceClock(MOMENT);
        long fresh = enqueue(FETCH.task("hi").flowKey("c"));

        assertThat(ids(worker().claim(10))).containsExactly(other, fresh);
    }

    @Test
    void aSuspectWhoseKeyIsHeldIsNotIsolatedAndKeepsNoPlaceFree() {
        TaskKind<String> kind = FETCH.maxRunning(1);
        long suspect = enqueue(FETCH.task("hi").flowKey("a"));
        makeSuspects();
        ManualWorker unlimited = worker();
        snoozeKey(unlimited, unlimited.claim(FETCH, enqueue(FETCH.task("hi").flowKey("a"))), HOUR);
        ManualWorker worker = worker(kind);
        long other = enqueue(FETCH.task("hi").flowKey("b"));

        assertThat(status(suspect).suspect()).isTrue();
        assertThat(worker.reserve(kind)).isTrue();
        assertThat(worker.claimReserved(kind)).isEmpty();
        assertThat(ids(worker.claim(10))).containsExactly(other);
    }

    @Test
    void theTasksOfAHeldKeyCountAsDelayedAndNotAsRunnable() {
        for (TaskKind<String> kind : List.of(FETCH, MAIL.order(KeyOrder.STRICT))) {
            ManualWorker worker = worker(kind);
            List<Long> ids = enqueue(3, kind.task("hi").flowKey("a"));
            snoozeKey(worker, worker.claim(kind, ids.get(0)), HOUR);
            queue.tasks().ofKind(kind.name()).inState(TaskState.DELAYED).delete();

            assertThat(worker.hasWork(Duration.ofMinutes(1))).isFalse();
            assertThat(worker.hasWork(HOUR.multipliedBy(2))).isTrue();
            assertThat(worker.remainingWork(HOUR)).isEqualTo(new PollStore.RemainingWork(0, 0, 0, 2));
        }
        assertThat(queue.overview().workloads()).hasSize(2).allSatisfy(workload -> {
            assertThat(workload.ready().tasks()).isEqualTo(2);
            assertThat(workload.oldestRunnable()).isEmpty();
        });
    }

    @Test
    void aTaskWithNoKeySnoozesOnlyItself() {
        ManualWorker worker = worker();
        List<Long> ids = enqueue(2, FETCH.task("hi"));

        snoozeKey(worker, worker.claim(FETCH, ids.get(0)), HOUR);

        assertThat(ids(worker.claim(10))).containsExactly(ids.get(1));
        assertThat(queue.overview().heldKeys()).isEmpty();
    }

    private static void snoozeKey(ManualWorker worker, long task, Duration duration) {
        worker.finish(task, stored -> RetryPolicy.snooze(stored, duration, true));
    }

    private static ClaimRequest request(List<RunId> successes, int slots, int prefetch) {
        return new ClaimRequest(
                successes, List.of(new Demand("default", slots, prefetch, 1000)), kind -> true, List.of());
    }

    /** Returns the task behind each stuck head. */
    private List<Long> blockTwoKeys(ManualWorker worker, TaskKind<String> kind) {
        List<Long> failed = enqueue(2, kind.task("hi").flowKey("failed"));
        List<Long> quarantined = enqueue(2, kind.task("hi").flowKey("quarantined"));
        worker.claimOnly(kind, 10);
        worker.failForGood(failed.get(0));
        worker.fail(quarantined.get(0), kind);
        return List.of(failed.get(1), quarantined.get(1));
    }
}
