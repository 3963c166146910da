package dev.cordon.worker;

import dev.cordon.WorkQueue;
import dev.cordon.WorkerBuilder;
import dev.cordon.encoding.Encoder;
import dev.cordon.spi.Monitor;
import dev.cordon.worker.state.WorkerSettings;

/**
 * Describes a worker, which a {@link WorkerDriver} can start any number of times.
 *
 * @param whileWaiting what the thread that waits for a batch job does about once a heartbeat
 */
public record WorkerDefinition(WorkerSettings settings, Encoder encoder, Monitor monitor, Runnable whileWaiting) {
    public static WorkerBuilder builder(WorkerDriver driver, Encoder encoder, Monitor monitor, WorkQueue queue) {
        return new DefaultWorkerBuilder(
                driver, queue, settings -> new WorkerDefinition(settings, encoder, monitor, () -> {}));
    }

    WorkerDefinition whileWaiting(Runnable action) {
        return new WorkerDefinition(settings, encoder, monitor, action);
    }
}
