package dev.cordon.worker;

import dev.cordon.WorkQueue;
import dev.cordon.WorkerBuilder;
import dev.cordon.encoding.Encoder;
import dev.cordon.spi.Monitor;
import dev.cordon.worker.state.WorkerSettings;

/** Describes a worker, which a {@link WorkerDriver} can start any number of times. */
public record WorkerDefinition(WorkerSettings settings, Encoder encoder, Monitor monitor) {
    public static WorkerBuilder builder(WorkerDriver driver, Encoder encoder, Monitor monitor, WorkQueue queue) {
        return new DefaultWorkerBuilder(driver, queue, settings -> new WorkerDefinition(settings, encoder, monitor));
    }
}
