package dev.cordon.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.cordon.Backoff;
import dev.cordon.Finding;
import dev.cordon.KeyOrder;
import dev.cordon.KindStatus;
import dev.cordon.Schedule;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.UniqueKey;
import dev.cordon.WaitReason;
import dev.cordon.WorkerNotice;
import dev.cordon.retry.RetryPolicy;
import dev.cordon.spi.worker.WorkerMetrics;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Every cause of waiting is named, with the thing to look at. */
abstract class WaitReasonContract extends ContractBase {
    @Test
    void aTaskWaitsForAWorkerThenForItsTurnAndThenForNothing() {
        long id = enqueue(MAIL.task(""));
        workerIn(List.of("other"));
        worker(FETCH);
        assertThat(reasons(id)).containsExactly("NO_WORKER mail");

        ManualWorker worker = worker();
        assertThat(reasons(id)).containsExactly("BACKLOG mail");
        worker.claim(MAIL, id);
        assertThat(reasons(id)).isEmpty();
        worker.succeed(id);
        assertThat(reasons(id)).isEmpty();
        assertThat(reasons(id + 1)).isEmpty();
    }

    @Test
    void aDelayASnoozeARetryAndAQuarantineEndWhenTheTaskIsDue() {
        ManualWorker worker = worker();
        long delayed = enqueue(MAIL.task("").delayedBy(HOUR));
        long snoozed = worker.claim(MAIL, enqueue(MAIL.task("")));
        worker.finish(snoozed, task -> RetryPolicy.snooze(task, HOUR));
        long retried = worker.claim(MAIL, enqueue(MAIL.task("")));
        worker.fail(retried, MAIL.backoff(Backoff.fixed(HOUR)));
        long quarantined = worker.claim(MAIL, enqueue(MAIL.task("")));
        worker.finish(quarantined, task -> new RetryPolicy(MAIL, new Random(1)).stuck(task, List.of(), true, MOMENT));

        Map.of(delayed, "DELAY", snoozed, "SNOOZE", retried, "RETRY", quarantined, "QUARANTINE")
                .forEach((id, type) -> {
                    assertThat(reasons(id)).startsWith(type);
                    assertThat(queue.whyWaiting(id).get(0).until())
                            .contains(status(id).runAt());
                });
    }

    @Test
    void aWaitNamesItsSignalsOrAnUnfinishedChild() {
        start((text, run) -> {
            switch (text) {
                case "sleep" -> run.sleep("nap", HOUR);
                case "signal" -> run.await(GO, HOUR);
                case "parent" ->
                    run.start("parts", List.of(JOB.task("signal"), JOB.task("")))
                            .awaitAll();
                default -> {}
            }
        });
        long sleeper = enqueue(JOB.task("sleep"));
        long parent = enqueue(JOB.task("parent"));
        awaitWaiting(sleeper, "nap");
        waitUntil(() -> status(parent).waitingFor().isPresent());
        List<Long> children = queue.tasks().childrenOf(parent).ids(2);
        awaitWaiting(children.get(0), "go");
        awaitState(children.get(1), TaskState.SUCCEEDED);

        assertThat(reasons(sleeper)).containsExactly("SLEEP");
        assertThat(reasons(parent)).containsExactly("CHILDREN " + children.get(0));
        assertThat(queue.whyWaiting(children.get(0)))
                .extracting(WaitReason::type, WaitReason::message)
                .containsExactly(tuple(WaitReason.Type.SIGNAL, "It waits at step \"go\" for signal \"go\"."));
    }

    @Test
    void aReplacementNamesTheRunThatItReplaces() {
        UniqueKey key = UniqueKey.of("key").replacing();
        long old = worker().claim(MAIL, enqueue(MAIL.task("old").uniqueBy(key)));

        assertThat(reasons(enqueue(MAIL.task("new").uniqueBy(key)))).containsExactly("REPLACED_RUN " + old);
    }

    @Test
    void aStuckRunNamesItsWorkerAndKeepsItsPlace() {
        TaskKind<String> limited = MAIL.maxRunning(1);
        ManualWorker worker = worker(limited);
        long stuck = worker.claim(limited, enqueue(limited.task("")));
        worker.session.runs().setStuck(worker.id, List.of(worker.run(stuck)));
        worker.finish(stuck, task -> new RetryPolicy(limited, new Random(1)).stuck(task, List.of(), true, MOMENT));

        assertThat(reasons(stuck)).contains("STUCK_RUN " + worker.name);
        assertThat(reasons(enqueue(limited.task("")))).containsExactly("RUNNING_LIMIT " + stuck);
    }

    @Test
    void everyPauseIsListed() {
        ManualWorker worker = worker(MAIL.aliases("post"));
        queue.schedule("digest", Schedule.every(Duration.ofSeconds(1)), MAIL.task(""));
        waitUntil(() -> worker.fire() > 0);
        long tick = queue.tasks().ids(1).get(0);
        queue.schedules().pause("digest");
        queue.pauses().pauseQueue("default");
        queue.pauses().pauseKind("post");

        assertThat(reasons(tick)).endsWith("QUEUE_PAUSED default", "KIND_PAUSED mail", "SCHEDULE_PAUSED digest");
    }

    @Test
    void aSuspectWaitsForIsolationAndAPlaceIsKeptForIt() {
        long suspect = enqueue(MAIL.task(""));
        makeSuspects();
        advanceClock(MOMENT);
        ManualWorker worker = worker(MAIL.maxRunning(1));
        long next = enqueue(MAIL.task(""));

        assertThat(reasons(suspect)).containsExactly("ISOLATION");
        assertThat(worker.claim(5)).isEmpty();
        assertThat(reasons(next)).containsExactly("RUNNING_LIMIT " + suspect);
    }

    @Test
    void aKindThatKillsIsOnTrialAndThenHeld() {
        worker();
        List<Long> ids = enqueue(20, MAIL.task(""));
        long last = ids.get(ids.size() - 1);
        for (int deaths = 0; deaths < 15 && isIn(MAIL, KindStatus.State.OPEN); deaths++) {
            ManualWorker worker = worker();
            if (worker.claim(1).isEmpty()) {
                worker.isolate(MAIL);
            }
            worker.die();
            advanceClock(MOMENT);
        }
        assertThat(reasons(last)).contains("KIND_ON_TRIAL mail");

        for (int deaths = 0; deaths < 15 && isIn(MAIL, KindStatus.State.ON_TRIAL); deaths++) {
            crashAlone(MAIL);
        }
        assertThat(reasons(last)).startsWith("KIND_HELD mail");
        assertThat(queue.whyWaiting(last).get(0).until())
                .isPresent()
                .isEqualTo(status(MAIL).nextProbe());
    }

    @Test
    void anOrderedKeyNamesItsFirstTaskWhetherThatWaitsRunsOrHasFailed() {
        TaskKind<String> ordered = MAIL.order(KeyOrder.STRICT);
        ManualWorker worker = worker(ordered);
        List<Long> ids = enqueue(3, ordered.task("").flowKey("a"));
        long first = ids.get(0);
        assertThat(reasons(first)).containsExactly("BACKLOG mail");
        assertThat(reasons(ids.get(2))).containsExactly("EARLIER_TASK " + first);

        worker.claim(ordered, first);
        assertThat(reasons(ids.get(2))).containsExactly("EARLIER_TASK " + first);

        worker.failForGood(first, ordered);
        assertThat(queue.whyWaiting(ids.get(2)))
                .extracting(WaitReason::message)
                .containsExactly(
                        "Task %s comes first in key \"a\", and has failed. Retry or delete it.".formatted(first));
        assertThat(reasons(enqueue(ordered.task("").flowKey("b")))).containsExactly("BACKLOG mail");
    }

    @Test
    void theFirstTaskOfAKeyIsNamedAmongDelayedOnes() {
        TaskKind<String> ordered = MAIL.order(KeyOrder.STRICT);
        worker(ordered);
        Task<String> task = ordered.task("").flowKey("a");
        long ready = enqueue(task);
        List<Long> delayed = enqueue(2, task.delayedBy(HOUR));
        long last = enqueue(task);
        assertThat(reasons(last)).containsExactly("EARLIER_TASK " + ready);

        queue.tasks().withId(ready).cancel();
        assertThat(reasons(last)).containsExactly("EARLIER_TASK " + delayed.get(0));
    }

    @Test
    void aKeyIsHeldBackByItsRunningLimitAndByASnooze() {
        TaskKind<String> limited = MAIL.maxRunningPerKey(1);
        ManualWorker worker = worker(limited);
        long first = worker.claim(limited, enqueue(limited.task("").flowKey("a")));
        long next = enqueue(limited.task("").flowKey("a"));
        assertThat(reasons(next)).containsExactly("RUNNING_LIMIT " + first);

        worker.finish(first, task -> RetryPolicy.snooze(task, HOUR, true));
        assertThat(reasons(next)).containsExactly("KEY_HELD " + first);
        assertThat(reasons(enqueue(limited.task("").flowKey("b")))).containsExactly("BACKLOG mail");
    }

    @Test
    void aRateSaysWhenItNextAllowsAStart() {
        TaskKind<String> limited = MAIL.rateLimit(2, HOUR).rateLimitPerKey(1, HOUR);
        ManualWorker worker = worker(limited);
        worker.succeed(worker.claim(limited, enqueue(limited.task("").flowKey("a"))));
        long sameKey = enqueue(limited.task("").flowKey("a"));
        long otherKey = enqueue(limited.task("").flowKey("b"));
        assertThat(queue.whyWaiting(sameKey)).singleElement().satisfies(reason -> {
            assertThat(reason.message()).startsWith("Key \"a\" has used up its rate of 1 in ");
            assertThat(reason.until().orElseThrow())
                    .isAfter(status(sameKey).createdAt().plusSeconds(3000));
        });
        assertThat(reasons(otherKey)).containsExactly("BACKLOG mail");

        worker.claim(limited, otherKey);
        assertThat(reasons(enqueue(limited.task("").flowKey("c")))).containsExactly("RATE_LIMIT mail");
    }

    @Test
    void severalTasksAreExplainedInOneCall() {
        worker();
        long ready = enqueue(MAIL.task(""));
        long delayed = enqueue(MAIL.task("").delayedBy(HOUR));

        assertThat(queue.whyWaiting(List.of(ready, delayed, ready, delayed + 1)))
                .isEqualTo(Map.of(ready, queue.whyWaiting(ready), delayed, queue.whyWaiting(delayed)));
    }

    @Test
    void anOpenBreakerIsNamedWhileEveryWorkerHasOne() {
        ManualWorker worker = worker();
        long id = enqueue(MAIL.task(""));
        WorkerNotice open = new WorkerNotice(Finding.Type.BREAKER_OPEN, "It is open.", Optional.of("mail"));
        worker.session.heartbeats().send(worker.id, new WorkerMetrics(1, 2, 0, 0, List.of(open)));

        assertThat(reasons(id)).containsExactly("BREAKER_OPEN mail");
        assertThat(queue.overview().workerNotices()).containsExactly(open);
        worker();
        assertThat(reasons(id)).containsExactly("BACKLOG mail");
    }

    private boolean isIn(TaskKind<?> kind, KindStatus.State state) {
        return status(kind).state() == state;
    }

    /** The type of each reason, followed by the name of its subject. */
    private List<String> reasons(long id) {
        return queue.whyWaiting(id).stream()
                .map(reason -> reason.type()
                        + reason.subject().map(subject -> " " + subject.name()).orElse(""))
                .toList();
    }
}
