package dev.cordon.console.operations.admin;

import static dev.cordon.TaskState.DELAYED;
import static dev.cordon.TaskState.FAILED;
import static dev.cordon.TaskState.QUARANTINED;
import static dev.cordon.TaskState.READY;
import static dev.cordon.TaskState.RUNNING;
import static java.util.stream.Collectors.joining;

import dev.cordon.Changes;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.console.operations.query.TaskQuery;
import dev.cordon.console.text.Formats;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Collectors;

/** The actions that an operator can apply to tasks. */
public enum TaskAction {
    RELEASE("Released", "Their cool-down ends now. One that killed workers still runs alone.", EnumSet.of(QUARANTINED)),
    RETRY(
            "Retried",
            "Failed tasks get fresh budgets, and tasks that wait for a retry become ready now.",
            EnumSet.of(FAILED, DELAYED)),
    POSTPONE("Postponed", "They will not start for at least that long.", EnumSet.of(READY, DELAYED, QUARANTINED)),
    CANCEL(
            "Cancelled",
            "They will not run again, and running ones are told to stop. This cannot be undone.",
            EnumSet.of(READY, DELAYED, RUNNING, QUARANTINED)),
    DELETE(
            "Deleted",
            "Their payloads and histories go with them. This cannot be undone.",
            EnumSet.complementOf(EnumSet.of(RUNNING)));

    private final String pastTense;
    private final String effect;

    @SuppressWarnings("ImmutableEnumChecker") // An unmodifiable copy.
    private final Set<TaskState> states;

    TaskAction(String done, String effect, Set<TaskState> states) {
        this.pastTense = done;
        this.effect = effect;
        this.states = Set.copyOf(states);
    }

    public String pastTense() {
        return pastTense;
    }

    public String effect() {
        return effect;
    }

    public boolean appliesTo(TaskState state) {
        return states.contains(state);
    }

    /** Returns whether the action would change this task. A retry skips a delayed task that has never run. */
    public boolean appliesTo(TaskStatus task) {
        boolean hasRun = task.attempts() > 0 || task.interruptions() > 0 || task.suspect();
        return appliesTo(task.state()) && (this != RETRY || task.state() == FAILED || hasRun);
    }

    /**
     * Returns the states that the action changes for this query. A retry by filter includes delayed tasks only if the
     * filter names that state.
     */
    public Set<TaskState> targetStates(TaskQuery query) {
        if (query.states().isEmpty()) {
            return this == RETRY && query.ids().isEmpty() ? Set.of(FAILED) : states;
        }
        return query.states().stream().filter(states::contains).collect(Collectors.toUnmodifiableSet());
    }

    /** Returns a sentence such as "Release applies to quarantined tasks." */
    public String describeScope() {
        String tasks = this == RETRY ? "tasks that have failed, or wait for a retry" : joinWithOr(states) + " tasks";
        return "%s applies to %s.".formatted(Formats.capitalize(Formats.label(this)), tasks);
    }

    static String joinWithOr(Set<TaskState> states) {
        return states.stream()
                .sorted()
                .map(Formats::label)
                .collect(joining(", "))
                .replaceFirst(", (\\w+)$", " or $1");
    }

    Changes apply(TaskSelection tasks, Duration delay) {
        return switch (this) {
            case RELEASE -> tasks.release();
            case RETRY -> tasks.retry();
            case POSTPONE -> tasks.postpone(delay);
            case CANCEL -> tasks.cancel();
            case DELETE -> tasks.delete();
        };
    }
}
