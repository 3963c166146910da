package dev.cordon.worker.upkeep;

import dev.cordon.retry.RetryPolicy;
import dev.cordon.spi.BatchStore;
import dev.cordon.spi.PollStore;
import dev.cordon.spi.PollStore.PollResult;
import dev.cordon.spi.RunStore;
import dev.cordon.spi.task.RunId;
import dev.cordon.worker.containment.Isolator;
import dev.cordon.worker.containment.OverloadThrottle;
import dev.cordon.worker.loop.EventDispatcher;
import dev.cordon.worker.loop.Step;
import dev.cordon.worker.loop.WorkerEvent;
import dev.cordon.worker.record.ProgressReports;
import dev.cordon.worker.run.Execution;
import dev.cordon.worker.run.RunOutcome;
import dev.cordon.worker.run.Slots;
import dev.cordon.worker.state.CurrentIdentity;
import dev.cordon.worker.state.Identity;
import dev.cordon.worker.state.WorkerSettings;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Polls the store and acts on its answer: it stops cancelled runs, hands back tasks whose claim reply was lost, stores
 * progress, and passes on waiting suspects. It also reports due work to the other steps, so they need no queries of
 * their own while the worker is idle.
 */
public final class Poller implements Step {
    /**
     * How often to compare the worker's runs with the store's. A failed claim can still commit later, and a failover
     * can undo a recorded outcome. The worker is told of neither.
     */
    private static final int POLLS_BETWEEN_RUN_CHECKS = 30;

    private final WorkerSettings settings;
    private final PollStore pollStore;
    private final RunStore runStore;
    private final BatchStore batchStore;
    private final CurrentIdentity identity;
    private final Slots slots;
    private final Isolator isolator;
    private final OverloadThrottle throttle;
    private final EventDispatcher events;

    private long polls;

    public Poller(
            WorkerSettings settings,
            PollStore pollStore,
            RunStore runStore,
            BatchStore batchStore,
            CurrentIdentity identity,
            Slots slots,
            Isolator isolator,
            OverloadThrottle throttle,
            EventDispatcher events) {
        this.settings = settings;
        this.pollStore = pollStore;
        this.runStore = runStore;
        this.batchStore = batchStore;
        this.identity = identity;
        this.slots = slots;
        this.isolator = isolator;
        this.throttle = throttle;
        this.events = events;
    }

    @Override
    public Duration step() {
        Duration next = settings.storePollInterval();
        Identity me = identity.ifActive(Identity.Phase.DEATHS_RECORDED);
        if (me == null) {
            return next;
        }
        List<Execution> runs = slots.ownedBy(me);
        boolean checkRuns = me.hasUnconfirmedClaims() || (polls + 1) % POLLS_BETWEEN_RUN_CHECKS == 0;
        PollResult poll = pollStore.poll(
                me.id(), settings.scope(), runs.stream().map(Execution::taskId).toList(), checkRuns);
        if (!poll.alive()) {
            identity.markDeclaredDead(me);
            return next;
        }
        // Report first, so that a failed write below cannot keep a death or a due task from being noticed.
        reportFindings(poll, next);
        runs.stream()
                .filter(run -> poll.cancelled().contains(run.taskId()))
                .forEach(run -> run.stop(RunOutcome.CANCELLED));
        polls += me.hasUnconfirmedClaims() ? 0 : 1;
        if (checkRuns) {
            handBackUnknownRuns(me, poll.runs(), runs);
            me.clearUnconfirmedClaims();
        }
        ProgressReports.send(runStore, me, runs);
        if (poll.batchesToEnd() && batchStore.endFinished() > 0) {
            events.report(WorkerEvent.BATCHES_ENDED);
        }
        throttle.update(me);
        isolator.updateCandidates(me, poll);
        if (me.reach(Identity.Phase.READY)) {
            events.report(WorkerEvent.WORKER_READY);
        }
        return next;
    }

    private void reportFindings(PollResult poll, Duration within) {
        if (poll.anyWorkerMayBeDead()) {
            events.report(WorkerEvent.SILENT_WORKER_FOUND);
        }
        poll.nextDue()
                .filter(due -> due.compareTo(within) < 0)
                .ifPresent(due -> events.report(WorkerEvent.TASK_DUE_SOON));
        poll.nextFiring()
                .filter(due -> due.compareTo(within) < 0)
                .ifPresent(due -> events.report(WorkerEvent.SCHEDULE_DUE_SOON));
    }

    /** Claims run on this thread too, so a stored run that is not in the slots will never start here. */
    private void handBackUnknownRuns(Identity me, Set<RunId> stored, List<Execution> runs) {
        Set<RunId> unknown = new HashSet<>(stored);
        runs.forEach(run -> unknown.remove(run.id()));
        if (!unknown.isEmpty()) {
            runStore.finish(me.id(), unknown, RetryPolicy::handBack);
            events.report(WorkerEvent.UNKNOWN_RUNS_HANDED_BACK);
        }
    }
}
