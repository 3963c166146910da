package dev.cordon.worker.loop;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EventDispatcherTest {
    private final EventDispatcher events = new EventDispatcher();

    @Test
    void anEventWakesOnlyItsOwnSteps() {
        lowerAllSignals();

        events.report(WorkerEvent.SLOTS_FREED);

        assertThat(Stream.of(StepId.values()).filter(step -> events.signal(step).dueIn(0) == 0))
                .containsExactlyInAnyOrder(StepId.CLAIM, StepId.ISOLATE, StepId.LIFECYCLE);
    }

    @Test
    void reportingAllocatesNothing() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        WorkerEvent[] all = WorkerEvent.values();
        events.report(WorkerEvent.WORKER_JOINED); // Loads the classes, as a worker's first event does.
        lowerAllSignals();

        long before = threads.getCurrentThreadAllocatedBytes();
        for (WorkerEvent event : all) {
            events.report(event);
        }
        long after = threads.getCurrentThreadAllocatedBytes();

        assertThat(before).isPositive();
        assertThat(after).isEqualTo(before);
    }

    private void lowerAllSignals() {
        Stream.of(StepId.values()).map(events::signal).forEach(WakeSignal::lower);
    }
}
