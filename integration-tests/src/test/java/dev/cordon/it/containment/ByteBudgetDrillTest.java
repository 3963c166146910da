package dev.cordon.it.containment;

import static dev.cordon.TaskState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.testkit.Supervisor;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ByteBudgetDrillTest extends ContainmentDrill {
    @BeforeEach
    void enqueueLargePayloads() {
        DrillJob large = DrillJob.large(3_450_000, 250);
        for (int i = 0; i < 20; i++) {
            enqueue(DrillJob.WORK, 10, large);
        }
    }

    @Test
    void largePayloadsPassThroughManySlotsAndASmallHeap() {
        startWorker("-Xmx256m", "-Dslots=100");
        waitUntil(() -> count(SUCCEEDED) == 200 || exits() > 0);

        assertThat(exits()).isZero();
        assertThat(queue.deaths()).isEmpty();
    }

    @Test
    void withoutTheByteBudgetTheSameWorkerDies() {
        Supervisor worker = startWorker("-Xmx256m", "-Dslots=100", "-Dbytes=" + Long.MAX_VALUE);
        waitUntil(() -> count(SUCCEEDED) == 200 || exits() > 0);

        assertThat(worker.exitCodes()).startsWith(3);
    }
}
