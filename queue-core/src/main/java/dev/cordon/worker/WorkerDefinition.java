package dev.cordon.worker;

import dev.cordon.WorkQueue;
import dev.cordon.WorkerBuilder;
import dev.cordon.encoding.Encoder;
import dev.cordon.spi.Monitor;
import dev.cordon.spi.WorkerSession;
import dev.cordon.worker.process.WorkerProcess;
import java.time.Duration;
import java.util.function.Function;

/** A worker that has been described, and that a {@link WorkerDriver} can start any number of times. */
public final class WorkerDefinition {
    private final WorkerSettings settings;
    private final Encoder encoder;
    private final Monitor monitor;

    private WorkerDefinition(WorkerSettings settings, Encoder encoder, Monitor monitor) {
        this.settings = settings;
        this.encoder = encoder;
        this.monitor = monitor;
    }

    public static WorkerBuilder builder(WorkerDriver driver, Encoder encoder, Monitor monitor, WorkQueue queue) {
        return new SettingsBuilder(driver, queue, settings -> new WorkerDefinition(settings, encoder, monitor));
    }

    WorkerContext connect(Function<Duration, WorkerSession> sessions, WorkerProcess process) {
        return new WorkerContext(settings, sessions.apply(settings.lease()), encoder, monitor, process);
    }
}
