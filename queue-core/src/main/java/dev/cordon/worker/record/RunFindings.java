package dev.cordon.worker.record;

import dev.cordon.Finding;
import dev.cordon.Overview;
import dev.cordon.containment.KindTrialPolicy;
import dev.cordon.spi.RunStore;
import dev.cordon.spi.containment.KindCounters;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.NewEvent;
import dev.cordon.spi.task.RunId;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.Transition;
import dev.cordon.worker.log.ActivityLog;
import dev.cordon.worker.loop.EventDispatcher;
import dev.cordon.worker.loop.WorkerEvent;
import dev.cordon.worker.run.Execution;
import dev.cordon.worker.run.RunOutcome;
import dev.cordon.worker.run.StuckRuns;
import dev.cordon.worker.state.Identity;
import dev.cordon.worker.state.WorkerHealth;
import java.time.Duration;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Acts on the runs whose ends concern more than their own tasks: those that are stuck, and those whose sandboxes failed. */
public final class RunFindings {
    private static final Duration CRASH_SHOWN_FOR = Overview.DEATH_WINDOW;
    /** Longer than a task waits to try its sandbox again. */
    private static final Duration UNAVAILABLE_SHOWN_FOR = Duration.ofMinutes(3);

    private final RunStore store;
    private final StuckRuns stuckRuns;
    private final WorkerHealth health;
    private final ActivityLog activityLog;
    private final EventDispatcher events;
    /** Null if a write failed, so that it is unknown what the store has. */
    private @Nullable Set<RunId> storedAsStuck = Set.of();

    public RunFindings(
            RunStore store, StuckRuns stuckRuns, WorkerHealth health, ActivityLog activityLog, EventDispatcher events) {
        this.store = store;
        this.stuckRuns = stuckRuns;
        this.health = health;
        this.activityLog = activityLog;
        this.events = events;
    }

    /** Tells the store which runs are stuck, if that has changed. It must know before their outcomes are stored. */
    void storeStuckRuns(Identity me) {
        Set<RunId> stuck = new HashSet<>();
        for (Execution run : stuckRuns.all()) {
            if (run.owner().equals(me)) {
                stuck.add(run.id());
            }
        }
        if (!stuck.equals(storedAsStuck)) {
            storedAsStuck = null;
            store.setStuck(me.id(), stuck);
            storedAsStuck = stuck;
            events.report(WorkerEvent.UNSUCCESSFUL_RUNS_RECORDED);
        }
    }

    /** Follows a stored transition. */
    void recorded(Execution run, Transition transition) {
        if (run.outcome() == RunOutcome.SANDBOX_CRASHED) {
            notice(Finding.Type.SANDBOX_CRASH, "had a crash in a sandbox", run, CRASH_SHOWN_FOR);
            countAgainstKind(transition.task(), KindTrialPolicy::afterSandboxFault);
        } else if (run.outcome() == RunOutcome.STUCK && !run.sharesItsCall()) {
            countAgainstKind(transition.task(), KindTrialPolicy::afterStuckRun);
        } else if (run.outcome() == RunOutcome.SANDBOX_UNAVAILABLE) {
            notice(Finding.Type.SANDBOX_UNAVAILABLE, "could not use a sandbox", run, UNAVAILABLE_SHOWN_FOR);
            countAgainstKind(transition.task(), KindTrialPolicy::afterSandboxFault);
        }
    }

    /** A task that is back from quarantine says nothing new about its kind. */
    private void countAgainstKind(StoredTask task, BiFunction<KindCounters, Boolean, KindCounters> rule) {
        if (task.counters().quarantines() == 0) {
            store.updateKind(task.kind(), kind -> rule.apply(kind, task.lane() == Lane.BACKLOG))
                    .ifPresent(kind -> activityLog.kind(task.kind(), kind));
        }
    }

    private void notice(Finding.Type type, String what, Execution run, Duration time) {
        NewEvent event = Objects.requireNonNull(run.event());
        activityLog.warn(run.taskId(), run.task().kind(), event);
        health.notice(
                type,
                "%s, most recently in task %s of \"%s\". %s"
                        .formatted(what, run.taskId(), run.task().kind(), event.message()),
                time);
    }
}
