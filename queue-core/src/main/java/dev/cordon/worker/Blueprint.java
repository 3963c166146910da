package dev.cordon.worker;

import dev.cordon.WorkerBuilder;
import dev.cordon.encoding.Encoder;
import dev.cordon.spi.WorkerSession;
import java.time.Duration;
import java.util.function.Function;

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

    WorkerContext connect(Function<Duration, WorkerSession> sessions, WorkerProcess process) {
        return new WorkerContext(settings, sessions.apply(settings.lease()), encoder, process);
    }
}
