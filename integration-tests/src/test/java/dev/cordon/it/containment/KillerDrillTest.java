package dev.cordon.it.containment;

import static dev.cordon.TaskState.QUARANTINED;
import static dev.cordon.TaskState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Death;
import dev.cordon.KindStatus;
import dev.cordon.Schedule;
import dev.cordon.TaskEvent;
import dev.cordon.TaskStatus;
import dev.cordon.it.containment.DrillJob.Act;
import dev.cordon.testkit.Supervisor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KillerDrillTest extends ContainmentDrill {
    @Test
    void aTaskThatExhaustsTheHeapCostsThreeDeathsAtDefaultSettings() {
        long killer = aheadOfHealthyWork(DrillJob.killer(Act.FILL_HEAP));
        Supervisor worker = startWorker();

        assertContained(killer, Death.Cause.LOCK_FREED);
        assertThat(worker.exitCodes()).containsExactly(3, 3, 3);
        assertThat(queue.deaths()).extracting(Death::pid).doesNotHaveDuplicates();
        assertThat(queue.deaths())
                .allSatisfy(death -> assertThat(death.heapUsed())
                        .isBetween(1L, death.heapMax())
                        .isLessThanOrEqualTo(128L << 20));
    }

    @Test
    void anOutOfMemoryErrorThatTheJvmSurvivesIsCountedTheSame() {
        long killer = aheadOfHealthyWork(DrillJob.killer(Act.FILL_HEAP));
        startWorker(SURVIVE_OOM, SHORT_WAITS);

        assertContained(killer, Death.Cause.OUT_OF_MEMORY);
        assertThat(exits()).isZero();
        assertThat(queue.deaths()).extracting(Death::worker).doesNotHaveDuplicates();
    }

    @Test
    void aTaskThatGetsItsProcessKilledIsCountedTheSame() {
        long killer = aheadOfHealthyWork(DrillJob.killer(Act.KILL_9));
        Supervisor worker = startWorker(SHORT_WAITS);

        assertContained(killer, Death.Cause.LOCK_FREED);
        assertThat(worker.exitCodes()).containsExactly(137, 137, 137);
    }

    @Test
    void threeWorkersHaveThreeDeathsInTotal() {
        for (int i = 0; i < 3; i++) {
            startWorker(SHORT_WAITS);
        }
        waitUntil(() -> queue.workers().size() == 3);
        long killer = aheadOfHealthyWork(DrillJob.killer(Act.FILL_HEAP));

        assertContained(killer, Death.Cause.LOCK_FREED);
        assertThat(exits()).isEqualTo(3);
    }

    @Test
    void aPayloadThatKillsTheDecoderIsCountedTheSame() {
        long killer = aheadOfHealthyWork(DrillJob.lethalToDecode());
        Supervisor worker = startWorker(SHORT_WAITS);

        assertContained(killer, Death.Cause.LOCK_FREED);
        assertThat(exits()).isEqualTo(3);
        assertThat(worker.output()).doesNotContain("started " + killer + " ");
    }

    @Test
    void aTaskThatCallsExitIsNotHandedBackUnchargedForEver() {
        long killer = aheadOfHealthyWork(DrillJob.killer(Act.CALL_EXIT));
        startWorker(SHORT_WAITS);

        assertContained(killer, Death.Cause.EXIT_CALLED);
        assertThat(queue.deaths()).allSatisfy(death -> assertThat(death.tasks()).hasSize(1));
    }

    @Test
    void soIsOneThatWaitsForAnotherThreadWhichCallsExit() {
        long killer = enqueue(DrillJob.killer(Act.CALL_EXIT_ELSEWHERE));
        startWorker(SHORT_WAITS, "-Ddrain=200");
        awaitNoWorkLeft();

        assertThat(status(killer).state()).isEqualTo(QUARANTINED);
        assertThat(queue.deaths())
                .extracting(Death::cause)
                .containsOnly(Death.Cause.EXIT_CALLED)
                .hasSize(3);
    }

    @Test
    void aLethalScheduleCostsThreeDeathsAndThenOneForEachCoolDown() {
        Schedule often = Schedule.every(Duration.ofMillis(100));
        queue.schedule("lethal", often, DrillJob.WORK.task(DrillJob.killer(Act.FILL_HEAP)));
        queue.schedule("healthy", often, DrillJob.WORK.task(DrillJob.healthy(0)));
        startWorker(SHORT_WAITS);

        for (int deaths = 3; deaths <= 7; deaths++) {
            waitUntil(() -> count(QUARANTINED) == 1);
            queue.schedule("lethal", often, DrillJob.WORK.task(DrillJob.killer(Act.FILL_HEAP)));
            long succeeded = count(SUCCEEDED);
            waitUntil(() -> count(SUCCEEDED) >= succeeded + 3);
            assertThat(exits()).isEqualTo(deaths);
            assertThat(queue.tasks().ofSchedule("lethal").release().count()).isEqualTo(1);
        }
        assertThat(queue.tasks().ofSchedule("lethal").count()).isEqualTo(1);
    }

    @ParameterizedTest(name = "{0} healthy tasks apart")
    @ValueSource(ints = {0, 80})
    void fiveKillersCostAtMostFifteenDeathsAndDoNotHoldTheirKind(int apart) {
        List<Long> killers = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            killers.add(enqueue(DrillJob.killer(Act.FILL_HEAP)));
            enqueue(DrillJob.WORK, apart, DrillJob.healthy(100));
        }
        enqueue(DrillJob.WORK, 400 - 5 * apart, DrillJob.healthy(100));
        startWorker(SHORT_WAITS);
        awaitNoWorkLeft();

        assertThat(queue.tasks().inState(QUARANTINED).list(500))
                .extracting(TaskStatus::id)
                .isEqualTo(killers);
        assertThat(count(SUCCEEDED)).isEqualTo(400);
        assertThat(queue.deaths()).hasSize(exits()).hasSizeLessThanOrEqualTo(15);
        assertThat(stateOf(DrillJob.WORK)).isNotEqualTo(KindStatus.State.HELD);
    }

    @Test
    void aKindThatAlwaysKillsIsHeldAndOtherKindsFinish() {
        for (int i = 0; i < 100; i++) {
            enqueue(DrillJob.WORK, 10, DrillJob.killer(Act.FILL_HEAP));
            enqueue(DrillJob.OTHER, 1, DrillJob.healthy(100));
        }
        startWorker(SHORT_WAITS);

        waitUntil(() -> stateOf(DrillJob.WORK) == KindStatus.State.HELD);
        assertThat(queue.deaths()).hasSizeLessThanOrEqualTo(12);

        waitUntil(() -> queue.tasks().ofKind("other").inState(SUCCEEDED).count() == 100);
        assertThat(stateOf(DrillJob.WORK)).isEqualTo(KindStatus.State.HELD);
        assertThat(stateOf(DrillJob.OTHER)).isEqualTo(KindStatus.State.OPEN);
        System.out.printf("The lethal kind was held after %s deaths%n", exits());
    }

    @Test
    void aWorkerWhoseHeapStaysFullTakesNoMoreWorkAndBlamesNobodyElse() {
        enqueue(DrillJob.killer(Act.LEAK));
        enqueue(DrillJob.WORK, 20, DrillJob.healthy(500));
        Supervisor worker = startWorker(SURVIVE_OOM, SHORT_WAITS, "-Dlease=2000");
        waitUntil(() -> worker.output().contains("The heap is still full"));

        assertThat(queue.deaths()).hasSize(1);
        assertThat(queue.workers()).isEmpty();
        assertThat(queue.tasks().list(100)).allMatch(task -> task.interruptions() <= 1);
    }

    @Test
    void aBatchJobUnderASupervisorEndsWithAnExitCodeThatTellsOfTheQuarantine() {
        long killer = enqueue(DrillJob.killer(Act.FILL_HEAP));
        enqueue(DrillJob.WORK, 20, DrillJob.healthy(100));
        Supervisor job = startWorker(SHORT_WAITS, "-Dbatch=true");
        waitUntil(() -> job.exitCodes().size() >= 4);

        assertThat(job.exitCodes()).startsWith(3, 3, 3, 65);
        assertThat(status(killer).state()).isEqualTo(QUARANTINED);
        assertThat(count(SUCCEEDED)).isEqualTo(20);
    }

    private long aheadOfHealthyWork(DrillJob killer) {
        long id = enqueue(killer);
        enqueue(DrillJob.WORK, 200, DrillJob.healthy(500));
        return id;
    }

    private void assertContained(long killer, Death.Cause cause) {
        awaitNoWorkLeft();

        TaskStatus status = status(killer);
        assertThat(status.state()).isEqualTo(QUARANTINED);
        assertThat(status.attempts()).isZero();
        assertThat(status.interruptions()).isEqualTo(3);
        assertThat(queue.history(killer))
                .extracting(TaskEvent::type)
                .containsExactly(
                        TaskEvent.Type.INTERRUPTED,
                        TaskEvent.Type.INTERRUPTED,
                        TaskEvent.Type.SUSPECTED,
                        TaskEvent.Type.INTERRUPTED,
                        TaskEvent.Type.QUARANTINED);

        List<Death> deaths = queue.deaths();
        assertThat(deaths).hasSize(3).allSatisfy(death -> {
            assertThat(death.cause()).isEqualTo(cause);
            assertThat(death.tasks()).extracting(Death.HeldTask::id).contains(killer);
            assertThat(death.culprit()).hasValue(killer);
        });
        assertThat(deaths.get(0).tasks()).singleElement().matches(Death.HeldTask::alone);
        assertThat(Duration.between(deaths.get(0).noticedAt(), status.runAt())).isEqualTo(Duration.ofHours(24));

        assertThat(queue.tasks().inState(SUCCEEDED).list(500))
                .hasSize(200)
                .allMatch(task -> task.attempts() == 1 && task.interruptions() == 0);
    }
}
