package dev.cordon.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Batch;
import dev.cordon.Finding;
import dev.cordon.Retention;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.UniqueKey;
import dev.cordon.WorkerNotice;
import dev.cordon.retry.RetryPolicy;
import dev.cordon.spi.containment.PastDeath;
import dev.cordon.spi.worker.WorkerMetrics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Blame follows the work, and a stuck run keeps its task from running again. */
abstract class ContainmentContract extends ContractBase {
    private static final UniqueKey REPLACING = UniqueKey.of("key").replacing();

    @Test
    void aReplacementInheritsInterruptionsAndThenTheQuarantine() {
        long last = enqueue(MAIL.task("0").uniqueBy(REPLACING));
        for (int deaths = 1; deaths <= 3; deaths++) {
            ManualWorker worker = worker();
            if (deaths < 3) {
                worker.claim(MAIL, last);
            } else {
                worker.claimAlone(MAIL);
            }
            long replaced = last;
            last = enqueue(MAIL.task("" + deaths).uniqueBy(REPLACING));
            worker.die();
            worker.session.upkeep().promote();

            assertThat(status(replaced).state()).isEqualTo(TaskState.CANCELLED);
            assertThat(status(last).interruptions()).isEqualTo(deaths);
        }

        assertThat(status(last).state()).isEqualTo(TaskState.QUARANTINED);
        assertThat(enqueue(MAIL.task("later").uniqueBy(REPLACING))).isEqualTo(last);
        assertThat(status(last).runAt())
                .isEqualTo(queue.deaths().get(0).noticedAt().plus(Duration.ofHours(24)));
    }

    @Test
    void aReplacementOfARunThatOnlyFailedStartsClean() {
        ManualWorker worker = worker();
        long old = worker.claim(MAIL, enqueue(MAIL.task("old").uniqueBy(REPLACING)));
        long replacement = enqueue(MAIL.task("new").uniqueBy(REPLACING));

        worker.fail(old, MAIL);
        worker.fire();

        worker.claim(MAIL, replacement);
        assertThat(history(replacement)).isEmpty();
    }

    @Test
    void aSnoozeOrAFailureResetsTheCountersOfItsKind() {
        long id = enqueue(MAIL.task("hi"));
        ManualWorker worker = worker();
        crashWithAllDueTasks();
        worker.handBack(worker.claim(MAIL, id));
        assertThat(status(MAIL).deaths()).isEqualTo(1);

        worker.finish(worker.claim(MAIL, id), task -> RetryPolicy.snooze(task, Duration.ZERO));
        assertThat(status(MAIL).deaths()).isZero();
        assertThat(status(id).interruptions()).isZero();

        crashWithAllDueTasks();
        worker.fail(worker.claim(MAIL, id), MAIL);
        assertThat(status(MAIL).deaths()).isZero();
    }

    @Test
    void aDeathShowsThatWorkersDieAnywayOnceAllOfItsTasksHaveFinished() {
        List<Long> ids = enqueue(2, MAIL.task("hi"));
        crashWithAllDueTasks();
        ManualWorker worker = worker();
        worker.claim(2);

        worker.succeed(ids.get(0));
        assertThat(pastDeaths(worker)).isEmpty();

        worker.succeed(ids.get(1));
        assertThat(pastDeaths(worker))
                .singleElement()
                .matches(death -> death.joinedAgo().compareTo(death.diedAgo()) >= 0);
    }

    @Test
    void aStuckRunKeepsItsTaskAndItsPermitUntilItsThreadHasEnded() {
        assertStuckRunBlocksUntil(worker -> worker.session.runs().setStuck(worker.id, List.of()));
    }

    @Test
    void orUntilItsWorkerHasDied() {
        assertStuckRunBlocksUntil(ManualWorker::die);
    }

    private void assertStuckRunBlocksUntil(Consumer<ManualWorker> end) {
        TaskKind<String> limited = MAIL.maxRunning(1);
        ManualWorker worker = worker(limited);
        ManualWorker other = worker(limited);
        long stuck = worker.claim(limited, enqueue(limited.task("stuck")));
        long next = enqueue(limited.task("next"));

        giveUp(worker, stuck, limited);
        assertThat(status(stuck).state()).isEqualTo(TaskState.QUARANTINED);
        queue.tasks().release();
        other.fire();
        assertThat(other.claim(5)).isEmpty();

        end.accept(worker);
        assertThat(other.poll().nextDue()).hasValue(Duration.ZERO);
        other.fire();
        other.succeed(other.claim(limited, stuck));
        other.claim(limited, next);
    }

    @Test
    void aTaskThatIsDueAtOnceStillWaitsForItsStuckRun() {
        ManualWorker worker = worker();
        long stuck = worker.claim(MAIL, enqueue(MAIL.task("stuck")));
        worker.session.runs().setStuck(worker.id, List.of(worker.run(stuck)));

        worker.finish(stuck, task -> RetryPolicy.snooze(task, Duration.ZERO));
        worker.fire();
        assertThat(worker.claim(5)).isEmpty();

        worker.session.runs().setStuck(worker.id, List.of());
        worker.fire();
        worker.claim(MAIL, stuck);
    }

    @Test
    void aTaskThatExpiresAsItsStuckRunEndsIsReportedAsExpired() {
        ManualWorker worker = worker();
        Duration life = Duration.ofSeconds(2);
        long stuck = worker.claim(MAIL, enqueue(MAIL.task("stuck").expiresAfter(life)));
        giveUp(worker, stuck, MAIL);
        worker.session.runs().setStuck(worker.id, List.of());
        advanceClock(life.plus(MOMENT));

        assertThat(worker.session.upkeep().promote().expired())
                .extracting(each -> each.task().id())
                .containsExactly(stuck);
    }

    @Test
    void aReplacementThatExpiredAndIsRetriedStillWaitsForTheRunThatItReplaces() {
        ManualWorker worker = worker();
        long old = worker.claim(MAIL, enqueue(MAIL.task("old").uniqueBy(REPLACING)));
        long replacement = enqueue(MAIL.task("new").uniqueBy(REPLACING).expiresAfter(MOMENT));
        advanceClock(MOMENT.multipliedBy(2));
        worker.fire();
        assertThat(status(replacement).state()).isEqualTo(TaskState.FAILED);

        assertThat(queue.tasks().withId(replacement).retry().count()).isEqualTo(1);
        worker.fire();
        assertThat(worker.claim(5)).isEmpty();

        worker.succeed(old);
        worker.claim(MAIL, replacement);
    }

    @Test
    void aReplacementDoesNotJoinTheBatchOfACancelledRunOnceUpkeepHasRun() {
        ManualWorker worker = worker();
        queue.enqueueBatch(Batch.named("import"), List.of(FETCH.task("keeps the batch open")));
        long old =
                worker.claim(MAIL, enqueue(MAIL.task("old").uniqueBy(REPLACING).inBatch("import")));
        long first = enqueue(MAIL.task("first").uniqueBy(REPLACING));
        queue.tasks().withId(old, first).cancel();
        giveUp(worker, old, MAIL);
        worker.session.upkeep().findExpiredHistory(Retention.defaults());

        long second = enqueue(MAIL.task("second").uniqueBy(REPLACING));

        assertThat(queue.tasks().inBatch("import").list(10))
                .extracting(TaskStatus::id)
                .contains(old, first)
                .doesNotContain(second);
    }

    @Test
    void aReplacementWaitsForAStuckRunEvenIfItsTaskIsDeleted() {
        ManualWorker worker = worker();
        long stuck = worker.claim(MAIL, enqueue(MAIL.task("stuck").uniqueBy(REPLACING)));
        long replacement = enqueue(MAIL.task("new").uniqueBy(REPLACING));

        giveUp(worker, stuck, MAIL);
        queue.tasks().withId(stuck).delete();
        worker.fire();
        assertThat(worker.claim(5)).isEmpty();
        assertThat(worker.poll().nextDue()).isEmpty();

        worker.session.runs().setStuck(worker.id, List.of());
        worker.fire();
        worker.claim(MAIL, replacement);
    }

    @Test
    void theNoticesOfALiveWorkerAreFindings() {
        ManualWorker worker = worker();
        WorkerNotice notice = new WorkerNotice(Finding.Type.HEAP_NEARLY_FULL, "It's \"full\", {really}.");

        worker.session.heartbeats().send(worker.id, new WorkerMetrics(1, 2, 0, 0, List.of(notice)));
        assertThat(queue.overview().workerNotices()).containsExactly(notice);
        assertThat(queue.overview().isHealthy()).isFalse();

        worker.sendHeartbeat();
        assertThat(queue.overview().isHealthy()).isTrue();
    }

    private static void giveUp(ManualWorker worker, long task, TaskKind<?> kind) {
        worker.session.runs().setStuck(worker.id, List.of(worker.run(task)));
        worker.finish(task, stored -> new RetryPolicy(kind, new Random(1)).stuck(stored, List.of(), true, MOMENT));
    }

    private static List<PastDeath> pastDeaths(ManualWorker worker) {
        List<PastDeath> found = new ArrayList<>();
        worker.session.workers().recover(worker.id, evidence -> {
            found.addAll(evidence.pastDeaths());
            return Optional.empty();
        });
        return found;
    }
}
