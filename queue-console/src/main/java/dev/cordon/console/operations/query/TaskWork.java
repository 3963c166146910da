package dev.cordon.console.operations.query;

import dev.cordon.RawPayload;
import dev.cordon.StepStatus;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WaitReason;
import dev.cordon.WorkQueue;
import dev.cordon.console.text.Formats;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * How far a task has come, and what it waits for.
 *
 * @param children how many of its stored children are in each state that has any
 */
public record TaskWork(
        List<WaitReason> reasons,
        List<StepStatus> steps,
        Map<TaskState, Long> children,
        Optional<RawPayload> result,
        List<String> unreadSignals) {

    public static TaskWork of(WorkQueue queue, TaskStatus task) {
        List<StepStatus> steps = queue.steps(task.id());
        Map<TaskState, Long> children = new EnumMap<>(TaskState.class);
        if (steps.stream().anyMatch(step -> step.type() == StepStatus.Type.CHILDREN)) {
            for (TaskState state : TaskState.values()) {
                children.put(
                        state,
                        queue.tasks().childrenOf(task.id()).inState(state).count());
            }
            children.values().removeIf(count -> count == 0);
        }
        return new TaskWork(
                queue.whyWaiting(task.id()), steps, children, result(queue, task), queue.unreadSignals(task.id()));
    }

    public Optional<String> describeUnreadSignals() {
        return unreadSignals.isEmpty()
                ? Optional.empty()
                : Optional.of("It has %s that it has not read: %s."
                        .formatted(
                                Formats.count(unreadSignals.size(), "signal"),
                                unreadSignals.stream()
                                        .distinct()
                                        .limit(20)
                                        .map(Formats::quoted)
                                        .collect(Collectors.joining(", "))));
    }

    public static Optional<RawPayload> result(WorkQueue queue, TaskStatus task) {
        return task.state() == TaskState.SUCCEEDED
                ? queue.result(
                        task.id(), TaskKind.of(task.kind(), RawPayload.class).returning(RawPayload.class))
                : Optional.empty();
    }

    public static Optional<RawPayload> stepValue(WorkQueue queue, long taskId, String step) {
        return queue.stepValue(taskId, step, RawPayload.class);
    }

    public static boolean hasValue(StepStatus step) {
        return step.state() == StepStatus.State.DONE
                && step.valueBytes() > 0
                && (step.type() == StepStatus.Type.WORK || step.type() == StepStatus.Type.SIGNAL);
    }

    /** Says in a sentence what a step is, and how it went. */
    public static String describe(StepStatus step) {
        String took = step.endedAt()
                .map(end -> Formats.duration(Duration.between(step.startedAt(), end)))
                .orElse("");
        String signals = step.signals().stream().map(Formats::quoted).collect(Collectors.joining(" or "));
        String awaited = switch (step.type()) {
            case SIGNAL -> "signal " + signals;
            case ALL_CHILDREN -> "all of its children";
            case ANY_CHILD -> "one of its children";
            default -> "its sleep to end";
        };
        return switch (step.state()) {
            case RUNNING -> "Under way.";
            case FAILED -> "Its work threw an exception.";
            case WAITING -> "Waits for %s.".formatted(awaited);
            case INTERRUPTED ->
                step.type() == StepStatus.Type.WORK
                        ? "The run ended during this step."
                        : "This wait was left before its end.";
            case DONE ->
                switch (step.type()) {
                    case WORK -> "Took %s.".formatted(took);
                    case SLEEP -> "Slept for %s.".formatted(took);
                    case CHILDREN -> "Started children.";
                    case ALL_CHILDREN, ANY_CHILD -> "Waited %s for %s.".formatted(took, awaited);
                    case SIGNAL ->
                        step.received()
                                .map(name -> "Received signal %s after %s.".formatted(Formats.quoted(name), took))
                                .orElse("Timed out after %s without %s.".formatted(took, awaited));
                };
        };
    }
}
