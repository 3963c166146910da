package dev.cordon.worker;

import dev.cordon.BatchStatus;
import dev.cordon.StoreException;
import dev.cordon.TaskState;
import dev.cordon.WorkReport;
import dev.cordon.spi.PollStore.RemainingWork;
import dev.cordon.spi.claim.Scope;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Stops a batch job's worker when no work is left, or when its batch has ended. */
final class BatchEnd implements Step {
    /** A short delay, as for politeness, is part of the job; a long one is another job's. */
    private static final Duration HORIZON = Duration.ofMinutes(1);

    private final WorkerContext context;
    private final Trimmer trimmer;
    private final long startedAt;
    private volatile @Nullable RemainingWork leftovers;
    private volatile @Nullable StoreException failure;

    BatchEnd(WorkerContext context, Trimmer trimmer) {
        this.context = context;
        this.trimmer = trimmer;
        this.startedAt = context.ticker().nanos();
    }

    @Override
    public Duration step() {
        Identity me = context.active(Identity.Stage.WORKING);

        Scope scope = context.settings().scope();
        String batch = context.settings().batch();
        // A job that only ever runs briefly must still keep its history within bounds.
        if (me != null
                && trimmer.isDone()
                && (batch == null ? context.slots().ownedBy(me).isEmpty() : isOver(batch, scope))) {
            context.store()
                    .polls()
                    .remainingWork(scope, context.ticker().since(startedAt), batch == null ? HORIZON : null)
                    .ifPresent(left -> {
                        leftovers = left;
                        context.shutdown().begin(Outcome.DRAINED);
                    });
        }
        return context.settings().heartbeat();
    }

    private boolean isOver(String name, Scope scope) {
        return context.store().batches().list(name, 1).stream()
                .findAny()
                .map(batch -> batch.stuck()
                        || (batch.endedAt().isPresent()
                                && batch.followUp()
                                        .filter(task -> isToRun(task, scope))
                                        .isEmpty()))
                .orElse(true);
    }

    private static boolean isToRun(BatchStatus.FollowUp task, Scope scope) {
        return scope.queues().contains(task.queue())
                && scope.kinds().contains(task.kind())
                && Set.of(TaskState.READY, TaskState.RUNNING, TaskState.DELAYED).contains(task.state());
    }

    /** Ends the job because of a failure that no retry can cure. */
    void fail(StoreException cause) {
        failure = cause;
        context.shutdown().begin(Outcome.DRAINED);
    }

    WorkReport report(long succeeded) {
        StoreException cause = failure;
        if (cause != null) {
            throw new StoreException(String.valueOf(cause.getMessage()), cause);
        }
        RemainingWork left = leftovers;
        return left == null
                ? new WorkReport(succeeded, 0, 0, 0, 0, true)
                : new WorkReport(succeeded, left.failed(), left.quarantined(), left.held(), left.delayed(), false);
    }
}
