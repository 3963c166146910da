package dev.cordon.testkit.memory.table;

import dev.cordon.GivenUp;
import dev.cordon.HeldKey;
import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.admin.AdminPolicy;
import dev.cordon.spi.step.StoredStep;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.NewEvent;
import dev.cordon.spi.task.NewTask;
import dev.cordon.spi.task.TaskCounters;
import dev.cordon.spi.task.Transition;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies the transitions that policies decide on, and updates the schedules and batches of their tasks. */
public record MemoryTransitionWriter(MemoryTables tables) {
    public void apply(List<Transition> transitions, @Nullable String worker) {
        List<TaskRow> moved = new ArrayList<>();
        List<TaskRow> orphans = new ArrayList<>();
        for (Transition transition : transitions) {
            TaskRow task = tables.tasks.find(transition.task().id()).orElseThrow();
            tables.tasks.update(task, () -> apply(task, transition, orphans));
            transition.events().forEach(event -> task.addEvent(event, tables.now(), worker));
            moved.add(task);
        }
        moved.forEach(task -> {
            tables.steps.resume(task);
            task.parent().ifPresent(tables.steps::resume);
        });
        for (int i = 0; i < moved.size(); i++) {
            enqueueCleanUp(moved.get(i), transitions.get(i));
        }
        cancelTrees(orphans);
    }

    /** Cancels tasks and their descendants, except those of a task that has succeeded. */
    public void cancelTrees(List<TaskRow> roots) {
        Map<Long, TaskRow> tree = new TreeMap<>();
        for (Deque<TaskRow> next = new ArrayDeque<>(roots); !next.isEmpty(); ) {
            TaskRow task = next.pop();
            if (!task.deleted && !task.hasSucceeded() && tree.put(task.id, task) == null) {
                next.addAll(task.allChildren());
            }
        }
        List<Transition> ending = new ArrayList<>();
        for (TaskRow task : tree.values()) {
            if (task.phase != TaskPhase.ENDED && !task.cancelled) {
                tables.tasks.update(task, () -> task.cancelled = true);
                task.addEvent(
                        new NewEvent(
                                TaskEvent.Type.CANCELLED,
                                "Cancelled, since the task that caused it no longer needs it."),
                        tables.now(),
                        null);
                if (task.phase != TaskPhase.RUNNING) {
                    ending.add(AdminPolicy.refresh(tables.stored(task)));
                }
            }
        }
        if (!ending.isEmpty()) {
            apply(ending, null);
        }
    }

    private void enqueueCleanUp(TaskRow task, Transition transition) {
        transition
                .givesUp()
                .ifPresent(cause -> tables.kind(task.kind)
                        .flatMap(kind -> kind.settings.cleanUp())
                        .ifPresent(cleanUp -> {
                            String queue = tables.kind(cleanUp.kind())
                                    .map(kind -> kind.settings.queue())
                                    .orElse(cleanUp.queue());
                            TaskRow row = new TaskRow(
                                    tables.tasks.nextId(),
                                    tables.now(),
                                    new NewTask(
                                            queue,
                                            cleanUp.kind(),
                                            List.of(),
                                            0,
                                            task.payload,
                                            Duration.ZERO,
                                            null,
                                            null,
                                            null,
                                            null,
                                            task.flowKey,
                                            false,
                                            null,
                                            task.trace));
                            row.cleansUpAfter = new GivenUp(task.id, task.kind, cause, transition.reason());
                            tables.tasks.update(row, () -> row.ready(tables.now(), tables.transaction()));
                            tables.enqueuedByTasks.add(row);
                            task.cleanUps = Stream.concat(task.cleanUps.stream(), Stream.of(row))
                                    .toList();
                            tables.notifications++;
                        }));
    }

    public void succeed(TaskRow task) {
        int attempts = Math.min(task.counters.attempts(), Integer.MAX_VALUE - 1) + 1;
        tables.tasks.update(task, () -> task.ended(TaskState.SUCCEEDED, tables.now()));
        task.counters = TaskCounters.CLEAN.withAttempts(attempts);
        task.checkpoint = null;
        BatchRow.count(task, TaskState.SUCCEEDED, 1);
        task.step(StoredStep.RESULT).ifPresent(result -> BatchRow.add(task, result.counts()));
        task.parent().ifPresent(tables.steps::resume);
        endTick(task);
        if (task.key == null && tables.keepsNoHistory(task.kind)) {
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
        task.parent().ifPresent(tables.steps::resume);
    }

    /** Adds the children to cancel to the orphans. */
    private void apply(TaskRow task, Transition transition, List<TaskRow> orphans) {
        Instant now = tables.now();
        task.counters = transition.counters();
        if (!transition.keyHold().isZero()) {
            String key = transition.task().flowKey().orElseThrow();
            tables.keyHolds.add(new HeldKey(task.kind, key, now.plus(transition.keyHold()), task.id), now);
        }
        if (transition.cancelsChildren()) {
            orphans.addAll(task.allChildren());
        }
        if (task.phase == TaskPhase.ENDED) {
            if (transition.to() instanceof Transition.Waiting) {
                BatchRow.reopen(task);
                orphans.addAll(task.cleanUps);
                task.deadline = task.deadline != null && task.deadline.isAfter(now) ? task.deadline : null;
            }
            BatchRow.count(task, task.endState, -1);
        }
        boolean finishedStep =
                transition.task().recurring() && task.finishedSteps().findAny().isPresent();
        transition.fromStep().ifPresent(step -> orphans.addAll(tables.steps.forgetFrom(task, step)));
        if (transition.to() instanceof Transition.Waiting to) {
            boolean parked = (transition.task().recurring()
                            ? refresh(task, finishedStep, orphans)
                            : tables.replacements.blocks(task))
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
                    transition.counters().withAttempts(0).withSnoozes(0),
                    next.lane(),
                    next.suspicion(),
                    now.plus(next.dueIn())));
        } else if (transition.to() instanceof Transition.InPlace to) {
            task.lane = to.lane();
            task.suspicion = to.suspicion();
        } else {
            task.cancelled = true;
        }
    }

    /**
     * Brings a tick up to date with its schedule, and tells whether that is paused. A tick that has finished a step stays as it is
     * if the payload has changed, since a new payload would run that step again.
     */
    private boolean refresh(TaskRow tick, boolean finishedStep, List<TaskRow> orphans) {
        ScheduleRow schedule = tables.scheduleOf(tick).orElseThrow();
        if (schedule.revised) {
            schedule.revised = false;
            if (!finishedStep || Arrays.equals(tick.payload, schedule.task.payload())) {
                orphans.addAll(tick.rewrite(schedule.task));
            }
        }
        return schedule.paused;
    }

    private void endTick(TaskRow task) {
        tables.scheduleOf(task).ifPresent(schedule -> schedule.endTick(tables.now()));
    }
}
