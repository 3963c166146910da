package dev.cordon.it.containment;

import static dev.cordon.TaskState.QUARANTINED;
import static dev.cordon.TaskState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Finding;
import dev.cordon.KindStatus;
import dev.cordon.it.containment.DrillJob.Act;
import dev.cordon.testkit.Supervisor;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Faults that do not simply end the process, on real JVMs. */
class BystanderDrillTest extends ContainmentDrill {
    @Test
    void anOversizeArrayLetsTheOtherRunsFinish() {
        long killer = enqueue(DrillJob.killer(Act.OVERSIZE_ARRAY));
        enqueue(DrillJob.OTHER, 14, DrillJob.healthy(500));

        startWorker(SURVIVE_OOM, SHORT_WAITS, "-Donce=true");
        awaitNoWorkLeft();

        assertThat(status(killer).state()).isEqualTo(QUARANTINED);
        assertThat(count(SUCCEEDED)).isEqualTo(14);
        assertThat(queue.deaths()).hasSize(3).allMatch(death -> death.tasks().size() == 1);
    }

    @Test
    void aJvmWhoseDirectMemoryHasLeakedAsksForARestartAndBlamesNobody() {
        enqueue(DrillJob.killer(Act.LEAK_DIRECT_BUFFERS));
        enqueue(DrillJob.WORK, 50, new DrillJob(Act.USE_DIRECT_BUFFER, 300, "", List.of()));

        Supervisor worker = startWorker(SHORT_WAITS, "-XX:MaxDirectMemorySize=32m");
        waitUntil(() -> worker.output().contains("Most of the direct buffer memory is still in use"));

        assertThat(queue.deaths()).hasSize(1);
        assertThat(queue.workers()).isEmpty();
        assertThat(queue.tasks().list(100)).allMatch(task -> task.interruptions() <= 1);
        assertThat(stateOf(DrillJob.WORK)).isEqualTo(KindStatus.State.OPEN);
    }

    @Test
    void aHeapThatStaysNearlyFullIsAFindingThatNamesTheRun() {
        long id = enqueue(DrillJob.killer(Act.KEEP_HEAP_NEARLY_FULL));

        startWorker(SHORT_WAITS, "-XX:+UseSerialGC");
        waitUntil(() -> !queue.overview().workerNotices().isEmpty());

        assertThat(queue.overview().findings()).singleElement().satisfies(finding -> {
            assertThat(finding.type()).isEqualTo(Finding.Type.HEAP_NEARLY_FULL);
            assertThat(finding.message()).contains("tasks %s of \"work\"".formatted(id));
        });
    }

    @Test
    void aRegexThatBacktracksIsQuarantinedAndItsSlotIsReplaced() {
        long stuck = enqueue(DrillJob.killer(Act.BACKTRACK));
        enqueue(DrillJob.WORK, 10, DrillJob.healthy(0));

        startWorker("-Dheartbeat=500", "-Dlease=4000", "-Dtimeout=2000", "-Dslots=1");
        awaitNoWorkLeft();

        assertThat(status(stuck).state()).isEqualTo(QUARANTINED);
        assertThat(queue.history(stuck).get(0).stackTrace().orElseThrow())
                .contains("java.util.regex", "DrillJob.perform");
        assertThat(count(SUCCEEDED)).isEqualTo(10);
        assertThat(queue.deaths()).isEmpty();
    }

    @Test
    void aKindThatFillsTheHeapAfterItHasCompletedIsHeld() {
        enqueue(DrillJob.WORK, 200, DrillJob.killer(Act.COMPLETE_AND_FILL_HEAP));

        startWorker(SHORT_WAITS, "-Dslots=1");
        waitUntil(() -> stateOf(DrillJob.WORK) == KindStatus.State.HELD);

        assertThat(count(SUCCEEDED)).isEqualTo(6);
        assertThat(queue.deaths()).hasSize(6).allMatch(death -> death.tasks().size() == 1);
    }
}
