package dev.cordon.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Death;
import dev.cordon.PoisonPolicy;
import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.WorkerStatus;
import dev.cordon.retry.RetryPolicy;
import dev.cordon.spi.containment.HeartbeatStatus;
import dev.cordon.spi.worker.WorkerMetrics;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

abstract class RecoveryContract extends ContractBase {
    @Test
    void joiningTwiceIsJoiningOnceAndStoresTheKindsSettings() {
        PoisonPolicy poison = new PoisonPolicy(4, Duration.ofDays(40), 5, Duration.ofMillis(1500), 0);
        ManualWorker worker = worker(MAIL.queue("post").maxPayloadBytes(77).poison(poison));
        worker.session.workers().join(worker.registration);

        assertThat(queue.workers()).extracting(WorkerStatus::name).containsExactly(worker.name);
        assertThat(status(MAIL).poison()).isEqualTo(poison);
        assertThat(status(MAIL).queue()).isEqualTo("post");
        assertThat(status(MAIL).maxPayloadBytes()).isEqualTo(77);
    }

    @Test
    void aHeartbeatStatusShowsTheSilenceAndWhetherTheLockWasFreed() {
        ManualWorker observer = worker();
        ManualWorker worker = worker();
        advanceClock(MOMENT);
        assertThat(observer.heartbeatOf(worker).orElseThrow().silence()).isGreaterThanOrEqualTo(MOMENT);
        assertThat(observer.heartbeatOf(worker).orElseThrow().lockFreed()).isFalse();
        assertThat(observer.session.workers().heartbeats())
                .extracting(HeartbeatStatus::worker)
                .containsExactlyInAnyOrder(observer.id, worker.id);

        worker.session.heartbeats().releaseLock(worker.id);
        assertThat(observer.heartbeatOf(worker).orElseThrow().lockFreed()).isTrue();

        worker.sendHeartbeat();
        assertThat(observer.heartbeatOf(worker).orElseThrow().lockFreed()).isFalse();
    }

    @Test
    void aDeathIsLoggedOnceWithTheTasksThatTheWorkerOwned() {
        long id = enqueue(MAIL.task("hi"));
        ManualWorker worker = worker();
        worker.claim(1);
        advanceClock(MOMENT);
        worker.session.heartbeats().send(worker.id, new WorkerMetrics(49_000, 50_000, 0, 0, List.of()));

        assertThat(worker.die()).isPresent();
        assertThat(worker.die()).isEmpty();

        assertThat(queue.workers()).isEmpty();
        assertThat(queue.deaths()).singleElement().satisfies(death -> {
            assertThat(death.worker()).isEqualTo(worker.name);
            assertThat(death.host()).isEqualTo(ManualWorker.HOST);
            assertThat(death.pid()).isEqualTo(42);
            assertThat(death.heapUsed()).isEqualTo(49_000);
            assertThat(death.heapMax()).isEqualTo(50_000);
            assertThat(death.cause()).isEqualTo(Death.Cause.LOCK_FREED);
            assertThat(death.tasks()).extracting(Death.HeldTask::id).containsExactly(id);
            assertThat(death.tasks().get(0).age()).isGreaterThanOrEqualTo(MOMENT);
        });
    }

    @Test
    void aRuleThatFindsNoDeathChangesNothing() {
        long id = enqueue(MAIL.task("hi"));
        ManualWorker worker = worker();
        worker.claim(1);

        worker().session.workers().recover(worker.id, evidence -> Optional.empty());

        assertThat(queue.deaths()).isEmpty();
        assertThat(worker.succeed(id)).isEqualTo(1);
    }

    @Test
    void aDeadWorkerChangesNothingAndIsTold() {
        long id = enqueue(MAIL.task("hi"));
        ManualWorker dead = worker();
        dead.claim(1);
        dead.die();

        assertThat(dead.claim(1)).isEmpty();
        assertThat(ids(worker().claim(1))).containsExactly(id);
        assertThat(dead.succeed(id)).isZero();
        assertThat(dead.handBack(id)).isEmpty();
        assertThat(dead.sendHeartbeat()).isFalse();
        assertThat(dead.poll().alive()).isFalse();
        assertThat(status(id).state()).isEqualTo(TaskState.RUNNING);
    }

    @Test
    void interruptedTasksFallDueOneByOneLastClaimedFirst() {
        List<Long> ids = enqueue(3, MAIL.task("hi"));
        crashWithAllDueTasks();

        var noticed = queue.deaths().get(0).noticedAt();
        assertThat(ids)
                .map(id -> Duration.between(noticed, status(id).runAt()))
                .containsExactly(ManualWorker.HEARTBEAT.multipliedBy(2), ManualWorker.HEARTBEAT, Duration.ZERO);
    }

    @Test
    void anInterruptedTaskReturnsAheadOfTheBacklog() {
        long interrupted = enqueue(MAIL.task("hi"));
        crashWithAllDueTasks();
        long urgent = enqueue(FETCH.task("hi").priority(100));

        assertThat(ids(worker().claim(2))).containsExactly(interrupted, urgent);
    }

    @Test
    void anInterruptionIsNoAttemptAndAnAttemptResetsIt() {
        long id = enqueue(MAIL.task("hi"));
        crashWithAllDueTasks();
        assertThat(status(id).attempts()).isZero();
        assertThat(status(id).interruptions()).isEqualTo(1);

        ManualWorker worker = worker();
        worker.claim(1);
        worker.handBack(id);
        assertThat(status(id).interruptions()).isEqualTo(1);

        worker.claim(1);
        worker.fail(id, MAIL);
        assertThat(status(id).attempts()).isEqualTo(1);
        assertThat(status(id).interruptions()).isZero();
    }

    @Test
    void findingTheCulpritClearsTheOtherTasksWhetherTheyWaitOrRun() {
        long killer = enqueue(MAIL.task("x".repeat(900_000)));
        long waiting = enqueue(FETCH.task("hi"));
        crashWithAllDueTasks();
        long running = enqueue(FETCH.task("hi"));
        crashWithAllDueTasks();
        ManualWorker survivor = worker();
        assertThat(ids(survivor.claim(5))).containsExactly(running);
        assertThat(status(waiting).suspect()).isTrue();

        assertThat(crashAlone(MAIL)).isEqualTo(killer);
        survivor.handBack(running);

        assertThat(status(killer).state()).isEqualTo(TaskState.QUARANTINED);
        assertThat(List.of(waiting, running)).allSatisfy(id -> {
            assertThat(status(id).interruptions()).isZero();
            assertThat(status(id).suspect()).isFalse();
            assertThat(history(id)).endsWith(TaskEvent.Type.CLEARED);
        });
        assertThat(ids(survivor.claim(5))).containsExactlyInAnyOrder(waiting, running);
        assertThat(queue.deaths())
                .hasSize(3)
                .allSatisfy(death -> assertThat(death.culprit()).hasValue(killer));
    }

    @Test
    void aWorkerThatLeavesHandsBackItsTasksAndIsNoDeath() {
        long id = enqueue(MAIL.task("hi"));
        ManualWorker worker = worker();
        worker.claim(1);

        worker.session.workers().leave(worker.id, RetryPolicy::handBack);

        assertThat(status(id).state()).isEqualTo(TaskState.READY);
        assertThat(status(id).interruptions()).isZero();
        assertThat(queue.workers()).isEmpty();
        assertThat(queue.deaths()).isEmpty();
    }
}
