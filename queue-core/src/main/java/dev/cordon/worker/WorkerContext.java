package dev.cordon.worker;

import dev.cordon.encoding.Encoder;
import dev.cordon.spi.Monitor;
import dev.cordon.spi.WorkerSession;
import dev.cordon.spi.worker.WorkerMetrics;
import dev.cordon.worker.process.MonotonicClock;
import dev.cordon.worker.process.ProcessEpoch;
import dev.cordon.worker.process.WorkerProcess;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the steps of one worker share. */
final class WorkerContext {
    private static final Logger log = LoggerFactory.getLogger(WorkerContext.class);

    private final WorkerSettings settings;
    private final WorkerSession store;
    private final WorkerProcess process;
    private final MonotonicClock ticker;

    private final Signals signals = new Signals();
    private final Encoder encoder;
    private final Monitor monitor;
    private final Journal journal;
    private final Breakers breakers;
    private final Pace pace;
    private final Slots slots;
    private final Shutdown shutdown;
    private volatile @Nullable Identity identity;

    WorkerContext(
            WorkerSettings settings, WorkerSession store, Encoder encoder, Monitor monitor, WorkerProcess process) {
        this.settings = settings;
        this.store = store;
        this.encoder = encoder;
        this.monitor = monitor;
        this.journal = new Journal(monitor);
        this.process = process;
        this.ticker = process.platform();
        this.breakers = new Breakers(settings, ticker);
        this.pace = new Pace(settings);
        this.slots = new Slots(settings.queues(), settings.maxHeldBytes(), pace);
        this.shutdown = new Shutdown(settings.drainTimeout(), ticker, signals);
    }

    WorkerSettings settings() {
        return settings;
    }

    WorkerSession store() {
        return store;
    }

    Encoder encoder() {
        return encoder;
    }

    Monitor monitor() {
        return monitor;
    }

    Journal journal() {
        return journal;
    }

    Breakers breakers() {
        return breakers;
    }

    WorkerProcess process() {
        return process;
    }

    MonotonicClock ticker() {
        return ticker;
    }

    RandomGenerator random() {
        return process.platform().random();
    }

    Signals signals() {
        return signals;
    }

    Pace pace() {
        return pace;
    }

    Slots slots() {
        return slots;
    }

    Shutdown shutdown() {
        return shutdown;
    }

    /** The current identity, dead or alive; null between two. */
    @Nullable
    Identity identity() {
        return identity;
    }

    void identity(@Nullable Identity identity) {
        this.identity = identity;
    }

    /** The current identity if it has reached the stage and may still take on work. */
    @Nullable
    Identity active(Identity.Stage stage) {
        Identity me = identity;
        return me != null && me.hasReached(stage) && !me.isDead() && !shutdown.hasBegun() ? me : null;
    }

    WorkerMetrics vitals() {
        long stuck = slots.all().stream()
                .filter(run -> run.isStuck(settings.heartbeat()))
                .count();
        return new WorkerMetrics(
                process.platform().heapUsed(), process.platform().heapMax(), (int) stuck, slots.withheld());
    }

    /** Allocates nothing. */
    void ranOutOfMemory(ProcessEpoch epoch) {
        epoch.end();
        signals.watch.raise();
    }

    void foundDead(Identity me) {
        if (me.dismiss()) {
            process.renumber(me.era(), me.registration().epoch());
            signals.watch.raise();
            log.error(
                    "Worker {} was declared dead and has lost its tasks. It stops its handlers, then rejoins.",
                    me.name());
        }
    }
}
