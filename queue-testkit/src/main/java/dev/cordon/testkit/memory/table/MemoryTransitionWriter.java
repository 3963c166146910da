package dev.cordon.testkit.memory.table;

import dev.cordon.TaskState;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.TaskCounters;
import dev.cordon.spi.task.Transition;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Applies the transitions that policies decide on, and updates the schedules and batches of their tasks. */
public record MemoryTransitionWriter(MemoryTables tables) {
    public void apply(List<Transition> transitions, @Nullable String worker) {
        for (Transition transition : transitions) {
            TaskRow task = tables.tasks.find(transition.task().id()).orElseThrow();
            tables.tasks.update(task, () -> apply(task, transition));
            transition.events().forEach(event -> task.addEvent(event, tables.now(), worker));
        }
    }

    public void succeed(TaskRow task) {
        int attempts = Math.min(task.counters.attempts(), Integer.MAX_VALUE - 1) + 1;
        tables.tasks.update(task, () -> task.ended(TaskState.SUCCEEDED, tables.now()));
        task.counters = TaskCounters.CLEAN.withAttempts(attempts);
        task.checkpoint = null;
        BatchRow.count(task, TaskState.SUCCEEDED, 1);
        endTick(task);
        if (task.key == null
                && tables.kind(task.kind)
                        .filter(kind -> kind.settings.retention().maxAge().isZero())
                        .isPresent()) {
            delete(task);
        }
    }

    public void delete(TaskRow task) {
        if (task.phase != TaskPhase.ENDED) {
            BatchRow.count(task, TaskState.CANCELLED, 1);
        }
        endTick(task);
        tables.tasks.remove(task);
        tables.keys.release(task);
    }

    private void apply(TaskRow task, Transition transition) {
        Instant now = tables.now();
        task.counters = transition.counters();
        if (task.phase == TaskPhase.ENDED) {
            BatchRow.count(task, task.endState, -1);
        }
        if (transition.to() instanceof Transition.Waiting to) {
            boolean parked = (transition.task().recurring() ? refresh(task) : tables.replacements.blocks(task))
                    || tables.stuckRuns.contains(task);
            boolean due = !parked && to.dueIn().compareTo(Duration.ZERO) <= 0;
            tables.notifications += due ? 1 : 0;
            if (due && to.lane() == Lane.BACKLOG) {
                task.ready(now.plus(to.dueIn()), tables.transaction());
            } else {
                task.waiting(now.plus(to.dueIn()), to.lane(), to.reason());
                task.parked = parked;
                task.suspicion = to.suspicion();
            }
        } else if (transition.to() instanceof Transition.Ended to) {
            Optional<ScheduleRow> schedule =
                    tables.scheduleOf(task).filter(unused -> transition.task().recurring());
            endTick(task);
            task.ended(to.state(), now);
            BatchRow.count(task, to.state(), 1);
            task.outcomeUnknown = to.outcomeUnknown();
            task.lane = to.nextTick().lane();
            Transition.Waiting next = to.nextTick();
            task.runAt = now.plus(transition.dueInAfterEnd());
            schedule.ifPresent(row -> row.inherited = new ScheduleRow.InheritedState(
                    transition.counters().withAttempts(0), next.lane(), next.suspicion(), now.plus(next.dueIn())));
        } else if (transition.to() instanceof Transition.InPlace to) {
            task.lane = to.lane();
            task.suspicion = to.suspicion();
        } else {
            task.cancelled = true;
        }
    }

    /** Brings a tick up to date with its schedule, and tells whether that is paused. */
    private boolean refresh(TaskRow tick) {
        ScheduleRow schedule = tables.scheduleOf(tick).orElseThrow();
        if (schedule.revised) {
            schedule.revised = false;
            tick.rewrite(schedule.task);
        }
        return schedule.paused;
    }

    private void endTick(TaskRow task) {
        tables.scheduleOf(task).ifPresent(schedule -> schedule.endTick(tables.now()));
    }
}
