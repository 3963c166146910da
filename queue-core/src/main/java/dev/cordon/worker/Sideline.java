package dev.cordon.worker;

import dev.cordon.StoreException;
import dev.cordon.spi.task.RunId;
import dev.cordon.worker.process.OutOfMemoryErrors;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Records large batches of successes on the heartbeat's line, which is otherwise idle, while the next batch is claimed on
 * the other. That nearly doubles a busy worker's rate. A heartbeat that waits behind a batch does no harm, since the worker
 * holds its lock meanwhile.
 */
final class Sideline implements Step {
    /** How long after a large batch its thread waits for another instead of listening for notifications. */
    private static final Duration ATTENTION = Duration.ofMillis(100);

    private final WorkerContext context;
    private volatile long wantedUntil;
    private volatile boolean attentive;
    private volatile @Nullable Batch pending;

    Sideline(WorkerContext context) {
        this.context = context;
        this.wantedUntil = context.ticker().nanos();
    }

    /** Successes that have been handed over. */
    static final class Batch {
        private final Identity owner;
        private final List<Execution> runs;
        private volatile OptionalInt passed = OptionalInt.empty();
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

        /** How many passed the fence; empty if the write failed. */
        OptionalInt passed() {
            return passed;
        }
    }

    /** Takes a batch if its thread can start on it at once, and otherwise has that thread ready for the next. */
    @Nullable
    Batch offer(Identity owner, List<Execution> runs) {
        wantedUntil = context.ticker().after(ATTENTION);
        if (!attentive) {
            return null;
        }
        Batch batch = new Batch(owner, runs);
        pending = batch;
        context.signals().sideline.raise();
        return batch;
    }

    /** Its thread asks this before each pause, and must be one that a signal can wake if the answer is yes. */
    boolean attend() {
        attentive = !context.ticker().hasPassed(wantedUntil);
        return attentive;
    }

    /** Wraps another step of its thread, which may hang, so that no batch is taken meanwhile. */
    Step beside(Step other) {
        return () -> {
            attentive = false;
            return other.step();
        };
    }

    @Override
    public Duration step() {
        Batch batch = pending;
        if (batch == null) {
            return UNTIL_SIGNALLED;
        }
        pending = null;
        try {
            List<RunId> ids = batch.runs.stream().map(Execution::id).toList();
            batch.passed = OptionalInt.of(context.store().heartbeats().succeed(batch.owner.id(), ids));
        } catch (StoreException e) {
            // The recorder tries again on its own line, and reports the trouble. The lock may have to be taken again.
            context.signals().heartbeat.raise();
            if (OutOfMemoryErrors.foundIn(e)) {
                throw e;
            }
        } finally {
            batch.over = true;
            context.signals().record.raise();
        }
        return UNTIL_SIGNALLED;
    }
}
