package dev.cordon.it.containment;

import static dev.cordon.TaskState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.testkit.Supervisor;
import org.junit.jupiter.api.Test;

class OverloadDrillTest extends ContainmentDrill {
    /** Five such tasks fit in the heap of 128 MiB, and ten do not. */
    @Test
    void tasksThatOnlyExceedTheHeapTogetherCostAFewDeathsAndAllSucceed() {
        enqueue(DrillJob.WORK, 40, DrillJob.memoryIntensive(600));

        Supervisor worker = startWorker(SHORT_WAITS, "-Dslots=10");
        awaitNoWorkLeft();

        System.out.printf("The overload cost %s deaths%n", exits());
        assertThat(count(SUCCEEDED)).isEqualTo(40);
        assertThat(worker.exitCodes()).containsOnly(3).hasSizeBetween(3, 6);
        assertThat(queue.deaths())
                .hasSize(exits())
                .allMatch(death -> death.culprit().isEmpty());
        assertThat(queue.workers()).singleElement().matches(status -> status.withheldSlots() > 0);
        assertThat(worker.output()).contains("they need too much memory together");
    }
}
