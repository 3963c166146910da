package dev.cordon.worker.lifecycle;

import dev.cordon.BatchStatus;
import dev.cordon.StoreException;
import dev.cordon.TaskState;
import dev.cordon.WorkReport;
import dev.cordon.spi.BatchStore;
import dev.cordon.spi.PollStore;
import dev.cordon.spi.PollStore.RemainingWork;
import dev.cordon.spi.claim.Scope;
import dev.cordon.worker.loop.Step;
import dev.cordon.worker.process.MonotonicClock;
import dev.cordon.worker.run.Slots;
import dev.cordon.worker.state.CurrentIdentity;
import dev.cordon.worker.state.Identity;
import dev.cordon.worker.state.Shutdown;
import dev.cordon.worker.state.WorkerSettings;
import java.time.Duration;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stops a batch job's worker when no work is left, or when its batch has ended. */
public final class BatchJobEnd implements Step {
    /** The job waits for delayed tasks that are due this soon. Later ones are left for another job. */
    private static final Duration LONGEST_AWAITED_DELAY = Duration.ofMinutes(1);

    private final WorkerSettings settings;
    private final PollStore pollStore;
    private final BatchStore batchStore;
    private final MonotonicClock clock;
    private final CurrentIdentity identity;
    private final Shutdown shutdown;
    private final Slots slots;
    private final BooleanSupplier historyTrimmed;

    private final long startedAt;
    private volatile @Nullable RemainingWork remaining;
    private volatile @Nullable Supplier<RuntimeException> failure;

    public BatchJobEnd(
            WorkerSettings settings,
            PollStore pollStore,
            BatchStore batchStore,
            MonotonicClock clock,
            CurrentIdentity identity,
            Shutdown shutdown,
            Slots slots,
            BooleanSupplier historyTrimmed) {
        this.settings = settings;
        this.pollStore = pollStore;
        this.batchStore = batchStore;
        this.clock = clock;
        this.identity = identity;
        this.shutdown = shutdown;
        this.slots = slots;
        this.historyTrimmed = historyTrimmed;
        this.startedAt = clock.nanos();
    }

    @Override
    public Duration step() {
        Identity me = identity.ifActive(Identity.Phase.READY);

        Scope scope = settings.scope();
        String batch = settings.batch();
        // Wait for the trimmer, or a job that always runs briefly would never remove old history.
        if (me != null
                && historyTrimmed.getAsBoolean()
                && (batch == null ? slots.ownedBy(me).isEmpty() : isOver(batch, scope))) {
            pollStore
                    .remainingWork(scope, clock.since(startedAt), batch == null ? LONGEST_AWAITED_DELAY : null)
                    .ifPresent(left -> {
                        remaining = left;
                        shutdown.begin();
                    });
        }
        return settings.heartbeat();
    }

    private boolean isOver(String name, Scope scope) {
        return batchStore.list(name, 1).stream()
                .findAny()
                .map(batch -> batch.stuck()
                        || (batch.endedAt().isPresent()
                                && batch.followUp()
                                        .filter(task -> willRunHere(task, scope))
                                        .isEmpty()))
                .orElse(true);
    }

    private static boolean willRunHere(BatchStatus.FollowUp task, Scope scope) {
        return scope.queues().contains(task.queue())
                && scope.kinds().contains(task.kind())
                && Set.of(TaskState.READY, TaskState.RUNNING, TaskState.DELAYED).contains(task.state());
    }

    /** Ends the job because of a failure that no retry can fix. */
    public void fail(StoreException cause) {
        failure = () -> new StoreException(String.valueOf(cause.getMessage()), cause);
        shutdown.begin();
    }

    /** Ends the job, since it can do no more work in this JVM. */
    public void failUntilRestart(String reason) {
        failure = () -> new IllegalStateException(reason + " Run the job again in a new JVM.");
        shutdown.begin();
    }

    public WorkReport report(long succeeded) {
        Supplier<RuntimeException> cause = failure;
        if (cause != null) {
            throw cause.get();
        }
        RemainingWork left = remaining;
        return left == null
                ? new WorkReport(succeeded, 0, 0, 0, 0, true)
                : new WorkReport(succeeded, left.failed(), left.quarantined(), left.blocked(), left.delayed(), false);
    }
}
