package dev.cordon.worker;

import dev.cordon.WorkerBuilder;
import dev.cordon.encoding.Encoder;
import dev.cordon.spi.TaskStore;

/** A worker that has been described, and that a {@link Driver} can start any number of times. */
public final class Blueprint {
    private final WorkerSettings settings;
    private final Encoder encoder;

    private Blueprint(WorkerSettings settings, Encoder encoder) {
        this.settings = settings;
        this.encoder = encoder;
    }

    public static WorkerBuilder builder(Driver driver, Encoder encoder) {
        return new SettingsBuilder(driver, settings -> new Blueprint(settings, encoder));
    }

    WorkerContext connect(TaskStore store, WorkerProcess process) {
        return new WorkerContext(settings, store.openSession(settings.lease()), encoder, process);
    }
}
