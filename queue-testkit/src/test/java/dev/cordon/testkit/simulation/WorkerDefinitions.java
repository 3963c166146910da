package dev.cordon.testkit.simulation;

import dev.cordon.JacksonCodec;
import dev.cordon.PayloadCodec;
import dev.cordon.WorkReport;
import dev.cordon.Worker;
import dev.cordon.WorkerBuilder;
import dev.cordon.client.StoreQueue;
import dev.cordon.testkit.memory.MemoryStore;
import dev.cordon.worker.WorkerDefinition;
import dev.cordon.worker.WorkerDriver;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Consumer;

/** Builds a worker's definition without starting the worker. */
final class WorkerDefinitions implements WorkerDriver {
    static final PayloadCodec CODEC = new JacksonCodec();

    private WorkerDefinition described;

    static WorkerDefinition of(Consumer<WorkerBuilder> description) {
        WorkerDefinitions driver = new WorkerDefinitions();
        WorkerBuilder worker =
                new StoreQueue(new MemoryStore(InstantSource.fixed(Instant.EPOCH)), CODEC, driver).worker();
        description.accept(worker);
        worker.start();
        return driver.described;
    }

    @Override
    public Worker start(WorkerDefinition worker) {
        described = worker;
        return () -> {};
    }

    @Override
    public WorkReport runUntilIdle(WorkerDefinition worker) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void close() {}
}
