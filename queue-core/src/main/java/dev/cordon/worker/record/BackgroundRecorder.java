package dev.cordon.worker.record;

import dev.cordon.StoreException;
import dev.cordon.spi.SuccessStore;
import dev.cordon.spi.task.RunId;
import dev.cordon.worker.loop.EventDispatcher;
import dev.cordon.worker.loop.Step;
import dev.cordon.worker.loop.WorkerEvent;
import dev.cordon.worker.process.MonotonicClock;
import dev.cordon.worker.process.OutOfMemoryErrors;
import dev.cordon.worker.run.Execution;
import dev.cordon.worker.state.Identity;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Records large batches of successes on the heartbeat's thread and connection, which are otherwise idle, while the work
 * loop claims the next batch. That nearly doubles a busy worker's rate. A heartbeat that waits behind a batch does no
 * harm, since the worker has its lock meanwhile.
 */
public final class BackgroundRecorder implements Step {
    /** How long after a large batch the thread waits for another, instead of listening for notifications. */
    private static final Duration STANDBY_TIME = Duration.ofMillis(100);

    private final SuccessStore store;
    private final MonotonicClock clock;
    private final EventDispatcher events;
    private volatile long standbyUntil;
    private volatile boolean onStandby;
    private volatile @Nullable Batch pending;

    public BackgroundRecorder(SuccessStore store, MonotonicClock clock, EventDispatcher events) {
        this.store = store;
        this.clock = clock;
        this.events = events;
        this.standbyUntil = clock.nanos();
    }

    /** Successful runs that the {@link Recorder} has passed on. */
    static final class Batch {
        private final Identity owner;
        private final List<Execution> runs;
        private volatile OptionalInt accepted = OptionalInt.empty();
        private volatile boolean over;

        private Batch(Identity owner, List<Execution> runs) {
            this.owner = owner;
            this.runs = runs;
        }

        List<Execution> runs() {
            return runs;
        }

        boolean isOver() {
            return over;
        }

        /** Returns how many passed the store's fence, or empty if the write failed. */
        OptionalInt accepted() {
            return accepted;
        }
    }

    /**
     * Accepts a batch if the thread is on standby. Otherwise returns null, and asks the thread to be on standby for the
     * next.
     */
    @Nullable
    Batch offer(Identity owner, List<Execution> runs) {
        standbyUntil = clock.after(STANDBY_TIME);
        if (!onStandby) {
            return null;
        }
        Batch batch = new Batch(owner, runs);
        pending = batch;
        events.report(WorkerEvent.BACKGROUND_WRITE_QUEUED);
        return batch;
    }

    /**
     * The thread calls this before each pause. If it returns true, the thread must pause in a way that an event can
     * wake.
     */
    public boolean enterStandby() {
        onStandby = !clock.hasPassed(standbyUntil);
        return onStandby;
    }

    /** Wraps another step of the same thread, so that no batch is accepted while that step runs or hangs. */
    public Step unavailableDuring(Step other) {
        return () -> {
            onStandby = false;
            return other.step();
        };
    }

    @Override
    public Duration step() {
        Batch batch = pending;
        if (batch == null) {
            return UNTIL_WOKEN;
        }
        pending = null;
        try {
            List<RunId> ids = batch.runs.stream().map(Execution::id).toList();
            batch.accepted = OptionalInt.of(store.succeed(batch.owner.id(), ids));
        } catch (StoreException e) {
            // The recorder retries on its own connection, and logs any failure. The lock may have to be taken again.
            events.report(WorkerEvent.HEARTBEAT_CONNECTION_FAILED);
            if (OutOfMemoryErrors.foundIn(e)) {
                throw e;
            }
        } finally {
            batch.over = true;
            events.report(WorkerEvent.BACKGROUND_WRITE_ENDED);
        }
        return UNTIL_WOKEN;
    }
}
