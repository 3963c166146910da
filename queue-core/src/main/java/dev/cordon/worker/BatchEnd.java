package dev.cordon.worker;

import dev.cordon.WorkReport;
import dev.cordon.spi.Dispatch;
import dev.cordon.spi.Dispatch.Leftovers;
import dev.cordon.spi.Dispatch.Scope;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Stops a batch job's worker when no work is left. */
final class BatchEnd implements Step {
    /** A short delay, as for politeness, is part of the job; a long one is another job's. */
    private static final Duration HORIZON = Duration.ofMinutes(1);

    private final WorkerContext context;
    private final Trimmer trimmer;
    private final long startedAt;
    private volatile @Nullable Leftovers leftovers;

    BatchEnd(WorkerContext context, Trimmer trimmer) {
        this.context = context;
        this.trimmer = trimmer;
        this.startedAt = context.ticker().nanos();
    }

    @Override
    public Duration step() {
        Identity me = context.active(Identity.Stage.WORKING);
        Dispatch dispatch = context.store().dispatch();
        Scope scope = context.settings().scope();
        // A job that only ever runs briefly must still keep its history within bounds.
        if (me != null
                && context.slots().ownedBy(me).isEmpty()
                && trimmer.isDone()
                && !dispatch.hasWork(scope, HORIZON)) {
            leftovers = dispatch.leftovers(scope, context.ticker().since(startedAt));
            context.shutdown().begin(Outcome.DRAINED);
        }
        return context.settings().heartbeat();
    }

    WorkReport report(long succeeded) {
        Leftovers left = leftovers;
        return left == null
                ? new WorkReport(succeeded, 0, 0, 0, 0, false)
                : new WorkReport(succeeded, left.failed(), left.quarantined(), left.held(), left.delayed(), true);
    }
}
