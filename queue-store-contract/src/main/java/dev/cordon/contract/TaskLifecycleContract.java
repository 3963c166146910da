package dev.cordon.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.KindStatus;
import dev.cordon.Progress;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.spi.HandlerStore;
import dev.cordon.spi.task.RunUpdate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

abstract class TaskLifecycleContract extends ContractBase {
    @Test
    void cancellingAWaitingTaskEndsItAndFreesItsKey() {
        long ready = enqueue(MAIL.task("hi").uniqueBy("a"));
        enqueue(MAIL.task("hi").delayedBy(HOUR));

        assertThat(queue.tasks().cancel().count()).isEqualTo(2);
        assertThat(queue.tasks().cancel().count()).isZero();

        assertThat(queue.tasks().inState(TaskState.CANCELLED).count()).isEqualTo(2);
        assertThat(history(ready)).containsExactly(TaskEvent.Type.CANCELLED);
        assertThat(queue.enqueue(MAIL.task("hi").uniqueBy("a")).isDuplicate()).isFalse();
    }

    @Test
    void aRunningTaskIsCancelledHoweverItsRunEndsButBySuccess() {
        List<Long> ids = enqueue(4, MAIL.task("hi"));
        ManualWorker worker = worker();
        worker.claim(4);

        assertThat(queue.tasks().cancel().count()).isEqualTo(4);
        assertThat(worker.poll().cancelled()).containsExactlyInAnyOrderElementsOf(ids);
        assertThat(status(ids.get(0)).state()).isEqualTo(TaskState.RUNNING);

        worker.succeed(ids.get(0));
        worker.fail(ids.get(1), MAIL);
        worker.handBack(ids.get(2));
        worker.die();
        assertThat(ids)
                .map(id -> status(id).state())
                .containsExactly(TaskState.SUCCEEDED, TaskState.CANCELLED, TaskState.CANCELLED, TaskState.CANCELLED);
    }

    @Test
    void aPausedQueueOrKindIsClaimedByNobodyUntilItIsResumed() {
        long mail = enqueue(MAIL.task("hi"));
        long fetch = enqueue(FETCH.task("hi"));
        ManualWorker worker = worker();

        assertThat(queue.pauses().pauseQueue("default")).isTrue();
        assertThat(queue.pauses().pauseQueue("default")).isFalse();
        assertThat(queue.pauses().pauseKind("mail")).isTrue();
        assertThat(queue.pauses().queues()).containsExactly("default");
        assertThat(queue.pauses().kinds()).containsExactly("mail");
        assertThat(worker.claim(5)).isEmpty();
        assertThat(worker.hasWork(HOUR)).isFalse();
        assertThat(worker.remainingWork(HOUR).blocked()).isEqualTo(2);

        assertThat(queue.pauses().resumeQueue("default")).isTrue();
        assertThat(ids(worker.claim(5))).containsExactly(fetch);
        assertThat(queue.pauses().resumeKind("mail")).isTrue();
        assertThat(ids(worker.claim(5))).containsExactly(mail);
    }

    @Test
    void aPauseBlocksSuspectsAndTasksUnderAFormerName() {
        enqueue(MAIL.task("hi"));
        makeSuspects();
        enqueue(MAIL.task("hi"));
        ManualWorker worker = worker(TaskKind.of("email", String.class).aliases("mail"));

        queue.pauses().pauseKind("email");
        assertThat(worker.claim(5)).isEmpty();
        assertThat(worker.poll().toIsolate()).isEmpty();
        assertThat(worker.isolate(MAIL)).isEmpty();

        queue.pauses().resumeKind("email");
        queue.pauses().pauseQueue("default");
        assertThat(worker.poll().toIsolate()).isEmpty();
        assertThat(worker.isolate(MAIL)).isEmpty();
    }

    @Test
    void aCheckpointAndProgressOutliveADeathAndOnlyTheOwnerWritesThem() {
        long id = enqueue(MAIL.task("hi"));
        ManualWorker dead = worker();
        HandlerStore writes = dead.session.handlers();
        dead.claim(1);
        assertThat(writes.saveCheckpoint(dead.id, dead.run(id), new byte[] {1}, Map.of(), null))
                .isTrue();
        assertThat(writes.saveCheckpoint(dead.id, dead.run(id), new byte[] {2}, Map.of(), null))
                .isTrue();
        dead.update(dead.run(id), RunUpdate.of(new Progress(2, 10)));
        dead.die();
        ManualWorker next = worker();
        next.claim(1);

        assertThat(writes.saveCheckpoint(dead.id, dead.run(id), new byte[] {3}, Map.of(), null))
                .isFalse();
        dead.update(dead.run(id), RunUpdate.of(new Progress(3, 10)));
        assertThat(writes.readCheckpoint(id).orElseThrow()).containsExactly(2);
        assertThat(status(id).progress()).hasValue(new Progress(2, 10));

        next.succeed(id);
        assertThat(writes.readCheckpoint(id)).isEmpty();
    }

    @Test
    void aDeathEndsAnAtMostOnceTaskWithItsOutcomeUnknownWhoeverStoredTheKindLast() {
        long id = enqueue(MAIL.task("hi"));
        ManualWorker worker = worker(MAIL.atMostOnce());
        worker.claim(1);
        ManualWorker older = worker(MAIL);
        worker.die();

        assertThat(status(id).state()).isEqualTo(TaskState.FAILED);
        assertThat(status(id).outcomeUnknown()).isTrue();
        assertThat(older.claim(1)).isEmpty();

        queue.tasks().retry();
        assertThat(ids(older.claim(1))).containsExactly(id);
        assertThat(status(id).outcomeUnknown()).isFalse();
    }

    @Test
    void theWorkersOfOneProcessDieAsOneAndPutNoKindOnTrial() {
        enqueue(3, MAIL.task("hi"));
        List<ManualWorker> process = List.of(workerInEpoch(7), workerInEpoch(7), workerInEpoch(7));
        process.forEach(worker -> worker.claim(1));

        process.forEach(ManualWorker::die);

        assertThat(queue.deaths()).hasSize(3);
        assertThat(status(MAIL).state()).isEqualTo(KindStatus.State.OPEN);
    }
}
