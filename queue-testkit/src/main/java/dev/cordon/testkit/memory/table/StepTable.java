package dev.cordon.testkit.memory.table;

import dev.cordon.Signal;
import dev.cordon.StepStatus;
import dev.cordon.TaskState;
import dev.cordon.spi.TaskAdmin;
import dev.cordon.spi.step.NewWait;
import dev.cordon.spi.task.Transition;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Stores steps and signals, and ends waits, as 14-step.sql does on PostgreSQL. */
public record StepTable(MemoryTables tables) {
    /** Stores a step that the task's current run has written. */
    public void put(TaskRow task, StepRow step) {
        tables.tasks.update(task, () -> {
            task.steps = Stream.concat(
                            task.steps.stream().filter(other -> !other.name().equals(step.name())), Stream.of(step))
                    .sorted(Comparator.comparingInt(StepRow::number))
                    .toList();
            if (step.isDone()) {
                task.finishedInRun = Stream.concat(task.finishedInRun.stream(), Stream.of(step.name()))
                        .collect(Collectors.toUnmodifiableSet());
            }
        });
    }

    /** Deletes a finished step, and takes back what was counted with it. */
    public void rollBack(TaskRow task, String name) {
        task.step(name).filter(StepRow::isDone).ifPresent(step -> {
            tables.tasks.update(
                    task,
                    () -> task.steps = task.steps.stream()
                            .filter(other -> !other.name().equals(name))
                            .toList());
            step.counts().forEach((count, amount) -> BatchRow.add(task, Map.of(count, -amount)));
        });
    }

    public StepRow await(TaskRow task, NewWait wait) {
        StepRow before = task.step(wait.name())
                .filter(step -> step.type() == wait.type())
                .orElse(null);
        if (before != null && before.isDone() && (wait.childrenOf() == null || isOver(task, before))) {
            return before;
        }
        StepRow step = StepRow.waiting(wait, before, tables.now());
        if (isOver(task, step) || (step.dueAt() != null && !step.dueAt().isAfter(tables.now()))) {
            SignalRow signal = signalFor(task, step).orElse(null);
            task.signals =
                    task.signals.stream().filter(other -> !other.equals(signal)).toList();
            step = step.ended(tables.now(), signal, childFor(task, step).orElse(null));
        } else {
            task.interruptSteps(StepStatus.State.WAITING);
        }
        put(task, step);
        return step;
    }

    public boolean signal(long taskId, SignalRow signal) {
        TaskRow task = tables.tasks
                .find(taskId)
                .filter(row -> row.phase != TaskPhase.ENDED || row.endState == TaskState.FAILED)
                .orElse(null);
        if (task == null) {
            return false;
        }
        if (task.signals.size() >= Signal.MAX_UNREAD) {
            throw TaskAdmin.tooManySignalsError(taskId);
        }
        tables.tasks.update(
                task,
                () -> task.signals =
                        Stream.concat(task.signals.stream(), Stream.of(signal)).toList());
        resume(task);
        return true;
    }

    /** Makes a task ready if it waits, and its wait is over. */
    public void resume(TaskRow task) {
        if (task.phase != TaskPhase.WAITING
                || task.reason != Transition.Reason.WAIT
                || task.waitingAt().filter(wait -> !isOver(task, wait)).isPresent()) {
            return;
        }
        tables.tasks.update(task, () -> {
            task.runAt = Collections.min(List.of(task.runAt, tables.now()));
            task.reason = Transition.Reason.DELAY;
            if (!task.parked) {
                task.ready(task.runAt, tables.transaction());
            }
        });
        tables.notifications++;
    }

    /** Deletes a step and all later ones, and returns the children that they started. */
    List<TaskRow> forgetFrom(TaskRow task, String name) {
        StepRow first = task.step(name).orElseThrow();
        if (!task.checkpointChangedAt.isBefore(first.startedAt())) {
            task.checkpoint = null;
        }
        return task.forgetSteps(first.number());
    }

    private boolean isOver(TaskRow task, StepRow wait) {
        return wait.type() == StepStatus.Type.ALL_CHILDREN
                ? task.childrenOf(wait.childrenOf()).allMatch(child -> child.phase == TaskPhase.ENDED || child.deleted)
                : signalFor(task, wait).isPresent() || childFor(task, wait).isPresent();
    }

    private static Optional<SignalRow> signalFor(TaskRow task, StepRow wait) {
        return task.signals.stream()
                .filter(signal -> wait.signals().contains(signal.name())
                        && !signal.sentAt().isAfter(Objects.requireNonNull(wait.dueAt())))
                .findFirst();
    }

    private static Optional<Long> childFor(TaskRow task, StepRow wait) {
        if (wait.type() != StepStatus.Type.ANY_CHILD) {
            return Optional.empty();
        }
        Set<Long> taken = task.steps.stream()
                .flatMap(step -> Stream.ofNullable(step.childId()))
                .collect(Collectors.toSet());
        return task.childrenOf(wait.childrenOf())
                .filter(child -> (child.phase == TaskPhase.ENDED || child.deleted)
                        && (wait.childId() == null ? !taken.contains(child.id) : wait.childId() == child.id))
                .min(Comparator.comparing(
                        child -> child.deleted && !child.hasSucceeded() ? Instant.MIN : child.endedAt))
                .map(child -> child.id);
    }
}
