package dev.cordon.console.operations.admin;

import static java.util.stream.Collectors.joining;

import dev.cordon.TaskChange;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.console.operations.query.TaskQuery;
import dev.cordon.console.text.Formats;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The actions that an operator can apply to tasks, with the words for each. */
public enum TaskAction {
    RELEASE("Released", "Their cool-down ends now. One that killed workers still runs alone."),
    RETRY(
            "Retried",
            "Failed tasks get fresh budgets, and tasks that wait for a retry or have snoozed become ready now."),
    POSTPONE("Postponed", "They will not start for at least that long."),
    CANCEL("Cancelled", "They will not run again, and running ones are told to stop. This cannot be undone."),
    DELETE("Deleted", "Their payloads and histories go with them. This cannot be undone.");

    private static final Duration DEFAULT_DELAY = Duration.ofHours(1);

    private final String pastTense;
    private final String effect;

    TaskAction(String pastTense, String effect) {
        this.pastTense = pastTense;
        this.effect = effect;
    }

    /** A retry from a step counts as a retry. */
    static TaskAction of(TaskChange change) {
        return Stream.of(values())
                .filter(action -> action.change().getClass().isInstance(change))
                .findAny()
                .orElse(RETRY);
    }

    /** Returns the change that it makes. A postponement is for an hour. */
    public TaskChange change() {
        return switch (this) {
            case RELEASE -> new TaskChange.Release();
            case RETRY -> new TaskChange.Retry();
            case POSTPONE -> new TaskChange.Postpone(DEFAULT_DELAY);
            case CANCEL -> new TaskChange.Cancel();
            case DELETE -> new TaskChange.Delete();
        };
    }

    public static TaskChange postpone(Duration delay) {
        if (delay.toMillis() < 1) {
            throw new IllegalArgumentException("The time to postpone by must be more than zero, such as 10m or 2d.");
        }
        return new TaskChange.Postpone(delay);
    }

    public String pastTense() {
        return pastTense;
    }

    public static String effect(TaskChange change) {
        return change instanceof TaskChange.RetryFrom
                ? "That step and all later ones run again. Their results and the signals that they read are forgotten,"
                        + " and the children that they started are cancelled."
                : of(change).effect;
    }

    public boolean isIrreversible() {
        return this == CANCEL || this == DELETE;
    }

    public boolean appliesTo(TaskState state) {
        return change().states().contains(state);
    }

    /** Goes by the task's state alone. Only a {@link ChangePlan} says whether the task would change. */
    public boolean appliesTo(TaskStatus task) {
        return appliesTo(task.state());
    }

    public Set<TaskState> targetStates(TaskQuery query) {
        return targetStates(change(), query);
    }

    /** Returns the states to change for this query. A retry by filter takes only failed tasks, unless it names states. */
    static Set<TaskState> targetStates(TaskChange change, TaskQuery query) {
        if (query.states().isEmpty()) {
            return of(change) == RETRY && query.ids().isEmpty() ? Set.of(TaskState.FAILED) : change.states();
        }
        return query.states().stream().filter(change.states()::contains).collect(Collectors.toUnmodifiableSet());
    }

    /** Returns a sentence such as "Release applies to quarantined tasks." */
    public static String describeScope(TaskChange change) {
        return "%s applies to %s tasks."
                .formatted(Formats.capitalize(Formats.label(of(change))), joinWithOr(change.states()));
    }

    static String joinWithOr(Set<TaskState> states) {
        return states.stream()
                .sorted()
                .map(Formats::label)
                .collect(joining(", "))
                .replaceFirst(", (\\w+)$", " or $1");
    }
}
