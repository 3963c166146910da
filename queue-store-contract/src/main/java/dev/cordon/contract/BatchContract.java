package dev.cordon.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.cordon.Batch;
import dev.cordon.BatchStatus;
import dev.cordon.Enqueued;
import dev.cordon.EnqueuedBatch;
import dev.cordon.KeyOrder;
import dev.cordon.PoisonPolicy;
import dev.cordon.Retention;
import dev.cordon.SearchResult;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.UniqueKey;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

abstract class BatchContract extends ContractBase {
    private static final Batch IMPORT = Batch.named("import").then(FETCH.task("report"));

    @Test
    void creatingItAgainAddsNothingEvenAfterItsEnd() {
        ManualWorker worker = worker();
        long id = create(1).get(0);
        assertThat(queue.enqueueBatch(IMPORT, List.of(MAIL.task("again"))))
                .isEqualTo(new EnqueuedBatch(false, List.of()));
        worker.claim(1);
        worker.succeed(id);
        endFinishedBatches(worker);

        assertThat(queue.enqueueBatch(IMPORT, List.of(MAIL.task("again"))).created())
                .isFalse();
        assertThat(queue.tasks().ofKind("mail").list(10))
                .extracting(TaskStatus::batch)
                .containsExactly(Optional.of("import"));
    }

    @Test
    void itsProgressCountsEveryWayOfEndingWithNoHistory() {
        TaskKind<String> kind =
                MAIL.retention(Retention.none()).poison(PoisonPolicy.defaults().quarantineAfterFailures(1));
        ManualWorker worker = worker(kind);
        List<Long> ids = create(7);
        worker.claim(4);
        worker.succeed(ids.get(0));
        worker.failForGood(ids.get(1));
        worker.fail(ids.get(2), kind);
        queue.tasks().withId(ids.get(4)).cancel();
        queue.tasks().withId(ids.get(5)).delete();

        BatchStatus before = batch();
        assertThat(before)
                .extracting(
                        BatchStatus::total,
                        BatchStatus::succeeded,
                        BatchStatus::failed,
                        BatchStatus::cancelled,
                        BatchStatus::quarantined,
                        BatchStatus::unfinished)
                .containsExactly(7L, 1L, 1L, 2L, 1L, 3L);
        assertThat(endFinishedBatches(worker)).isZero();
        assertThat(queue.batches().list(10)).containsExactly(before);
    }

    @Test
    void itsFollowUpIsEnqueuedOnceAndKnowsHowItEnded() {
        ManualWorker worker = worker();
        List<Long> ids = create(2);
        worker.claim(2);
        worker.succeed(ids.get(0));
        assertThat(endFinishedBatches(worker)).isZero();
        worker.failForGood(ids.get(1));

        assertThat(worker.poll().batchesToEnd()).isTrue();
        assertThat(endFinishedBatches(worker)).isEqualTo(1);
        assertThat(endFinishedBatches(worker())).isZero();
        assertThat(worker.poll().batchesToEnd()).isFalse();
        long followUp = worker.claim(10).get(0).id();
        assertThat(queue.tasks().ofKind("fetch").count()).isEqualTo(1);
        assertThat(worker.payload(followUp)).isEqualTo("\"report\"");

        BatchStatus ended = batch();
        assertThat(worker.session.handlers().batchOf(followUp)).hasValue(ended);
        assertThat(ended.state()).isEqualTo(BatchStatus.State.FAILED);

        queue.tasks().retry();
        worker.succeed(worker.claim(MAIL, ids.get(1)));
        assertThat(endFinishedBatches(worker)).isEqualTo(1);
        assertThat(queue.tasks().ofKind("fetch").count()).isEqualTo(2);
        assertThat(worker.session.handlers().batchOf(followUp)).hasValue(batch());
        assertThat(batch().state()).isEqualTo(BatchStatus.State.SUCCEEDED);
    }

    @Test
    void tasksThatAreAddedOrRetriedKeepItOpenAndDuplicatesDoNot() {
        ManualWorker worker = worker();
        long parent = create(1).get(0);
        worker.claim(1);
        assertThat(worker.session.handlers().batchOf(parent).map(BatchStatus::name))
                .hasValue("import");
        long child = enqueue(2, MAIL.task("child").uniqueBy("child").inBatch("import"))
                .get(0);
        worker.succeed(parent);
        assertThat(endFinishedBatches(worker)).isZero();
        worker.claim(1);
        worker.failForGood(child);
        queue.tasks().retry();
        assertThat(endFinishedBatches(worker)).isZero();
        worker.claim(1);
        worker.succeed(child);

        assertThat(endFinishedBatches(worker)).isEqualTo(1);
        assertThat(batch())
                .extracting(BatchStatus::state, BatchStatus::total)
                .containsExactly(BatchStatus.State.SUCCEEDED, 2L);
    }

    @Test
    void nothingIsEnqueuedWithATaskForABatchThatIsNotOpen() {
        create(0);
        endFinishedBatches(worker());

        for (String name : List.of("import", "unknown")) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> queue.enqueueAll(
                            List.of(MAIL.task("free"), MAIL.task("late").inBatch(name))))
                    .withMessageContaining(name);
        }
        assertThat(queue.tasks().ofKind("mail").count()).isZero();
    }

    @Test
    void aCancelledBatchEndsWhenItsRunningTasksHaveStopped() {
        ManualWorker worker = worker();
        List<Long> ids = create(3);
        long outsider = enqueue(MAIL.task("hi"));
        worker.claim(1);

        assertThat(queue.batches().cancel("import")).isTrue();
        assertThat(worker.poll().cancelled()).containsExactly(ids.get(0));
        assertThat(batch().state()).isEqualTo(BatchStatus.State.OPEN);
        assertThatIllegalStateException()
                .isThrownBy(() -> enqueue(MAIL.task("late").inBatch("import")));
        worker.handBack(ids.get(0));
        endFinishedBatches(worker);

        assertThat(batch())
                .extracting(BatchStatus::state, BatchStatus::cancelled)
                .containsExactly(BatchStatus.State.CANCELLED, 3L);
        assertThat(batch().followUp()).isPresent();
        assertThat(status(outsider).state()).isEqualTo(TaskState.READY);
        assertThat(queue.batches().cancel("import")).isFalse();
    }

    @Test
    void itIsDeletedAfterItsRetentionButNotBeforeItsFollowUpHasRun() {
        ManualWorker worker = worker();
        queue.enqueueBatch(IMPORT.retainedFor(Duration.ZERO), List.of());
        endFinishedBatches(worker);
        advanceClock(MOMENT);
        worker.session.upkeep().findExpiredHistory(Retention.defaults());
        worker.succeed(worker.claim(1).get(0).id());
        assertThat(queue.batches().find("import")).isPresent();

        worker.session.upkeep().findExpiredHistory(Retention.defaults());
        assertThat(queue.batches().find("import")).isEmpty();
    }

    @Test
    void aDeletedBatchLeavesItsTasksAndDoesNotCountThemIntoItsSuccessor() {
        ManualWorker worker = worker();
        long old = create(1).get(0);
        assertThat(queue.batches().delete("import")).isTrue();
        create(1);
        worker.claim(1);
        worker.succeed(old);

        assertThat(endFinishedBatches(worker)).isZero();
        assertThat(batch().unfinished()).isEqualTo(1);
        assertThat(worker.poll().batchesToEnd()).isFalse();
    }

    @Test
    void itIsStuckWhileItsFollowUpWaitsBehindAFailedTask() {
        TaskKind<String> ordered = FETCH.order(KeyOrder.STRICT);
        ManualWorker worker = worker(ordered);
        long blocker = enqueue(ordered.task("bad").flowKey("a"));
        queue.enqueueBatch(Batch.named("import").then(ordered.task("report").flowKey("a")), List.of());
        endFinishedBatches(worker);
        worker.claimOnly(ordered, 1);
        assertThat(batch().stuck()).isFalse();

        worker.failForGood(blocker);

        assertThat(batch())
                .extracting(BatchStatus::stuck, BatchStatus::exitCode)
                .containsExactly(true, 65);
        queue.tasks().withId(blocker).delete();
        assertThat(batch().stuck()).isFalse();
    }

    @Test
    void cancellingItLeavesAPayloadFromOutsideAndWaitsForIt() {
        ManualWorker worker = worker();
        queue.enqueueBatch(IMPORT, List.of(version("a", 1), version("b", 1)));
        long shared = enqueue(version("a", 2));
        enqueue(version("b", 2).inBatch("import"));

        queue.batches().cancel("import");

        assertThat(queue.tasks().inState(TaskState.READY).list(10))
                .extracting(TaskStatus::id)
                .containsExactly(shared);
        assertThat(batch().endedAt()).isEmpty();
        worker.claim(1);
        worker.succeed(shared);
        endFinishedBatches(worker);
        assertThat(batch())
                .extracting(BatchStatus::total, BatchStatus::succeeded, BatchStatus::cancelled)
                .containsExactly(2L, 1L, 1L);
        assertThat(batch().endedAt()).isPresent();
    }

    @Test
    void itWaitsForOneOutsideReplacementOfARunningTask() {
        ManualWorker worker = worker();
        long first = queue.enqueueBatch(IMPORT, List.of(version("a", 1)))
                .tasks()
                .get(0)
                .id();
        worker.claim(1);
        long second = enqueue(version("a", 2));
        worker.succeed(first);
        queue.batches().cancel("import");

        assertThat(endFinishedBatches(worker)).isZero();
        worker.claim(1);
        enqueue(version("a", 3));
        worker.succeed(second);
        assertThat(endFinishedBatches(worker)).isOne();
        assertThat(batch())
                .extracting(BatchStatus::total, BatchStatus::succeeded)
                .containsExactly(2L, 2L);
    }

    @Test
    void itWaitsForATaskFromOutsideThatItGaveAPayload() {
        ManualWorker worker = worker();
        long outside = enqueue(version("a", 1));
        queue.enqueueBatch(IMPORT, List.of(version("a", 2), version("a", 3)));
        queue.batches().cancel("import");

        assertThat(endFinishedBatches(worker)).isZero();
        worker.claim(1);
        worker.succeed(outside);
        assertThat(endFinishedBatches(worker)).isOne();
        assertThat(batch())
                .extracting(BatchStatus::total, BatchStatus::succeeded)
                .containsExactly(1L, 1L);
    }

    @Test
    void aBatchThatIsMadeAgainWaitsForTheTasksThatItReplaces() {
        ManualWorker worker = worker();
        queue.enqueueBatch(IMPORT, List.of(version("a", 1)));
        queue.batches().delete("import");
        queue.enqueueBatch(IMPORT, List.of(version("a", 2)));

        assertThat(endFinishedBatches(worker)).isZero();
        assertThat(batch().total()).isOne();
    }

    private static Task<String> version(String key, int number) {
        return MAIL.task("version " + number).uniqueBy(UniqueKey.of(key).replacing());
    }

    private List<Long> create(int tasks) {
        return queue.enqueueBatch(IMPORT, Collections.nCopies(tasks, MAIL.task("hi"))).tasks().stream()
                .map(Enqueued::id)
                .toList();
    }

    private BatchStatus batch() {
        return queue.batches().find("import").orElseThrow();
    }

    private static int endFinishedBatches(ManualWorker worker) {
        return worker.session.batches().endFinished();
    }

    @Test
    void batchesAreSearchedCountedAndPaged() {
        for (String name : List.of("import-a", "other_%", "Import-b", "import-c")) {
            queue.enqueueBatch(Batch.named(name), List.of(MAIL.task("hi")));
        }

        assertThat(queue.batches().search("IMPORT", 1, 1).map(BatchStatus::name))
                .isEqualTo(new SearchResult<>(List.of("Import-b"), 3));
        assertThat(queue.batches().search("_%", 0, 9).total()).isEqualTo(1);
        assertThat(queue.batches().search("", 4, 9)).isEqualTo(new SearchResult<>(List.of(), 4));
    }
}
