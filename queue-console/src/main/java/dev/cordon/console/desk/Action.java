package dev.cordon.console.desk;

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
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Collectors;

/** What an operator can do to tasks. */
public enum Action {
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

    private final String done;
    private final String effect;

    @SuppressWarnings("ImmutableEnumChecker") // An unmodifiable copy.
    private final Set<TaskState> states;

    Action(String done, String effect, Set<TaskState> states) {
        this.done = done;
        this.effect = effect;
        this.states = Set.copyOf(states);
    }

    public String done() {
        return done;
    }

    public String effect() {
        return effect;
    }

    public boolean appliesTo(TaskState state) {
        return states.contains(state);
    }

    /** Whether it would change this task. A delay that no run has caused is not hurried by a retry. */
    public boolean appliesTo(TaskStatus task) {
        boolean hasRun = task.attempts() > 0 || task.interruptions() > 0 || task.suspect();
        return appliesTo(task.state()) && (this != RETRY || task.state() == FAILED || hasRun);
    }

    /** The states that a query reaches. A retry by filter leaves the backoff of delayed tasks alone, unless it names them. */
    public Set<TaskState> reach(TaskQuery query) {
        if (query.states().isEmpty()) {
            return this == RETRY && query.ids().isEmpty() ? Set.of(FAILED) : states;
        }
        return query.states().stream().filter(states::contains).collect(Collectors.toUnmodifiableSet());
    }

    /** Such as "Retry applies to delayed or failed tasks." */
    public String scope() {
        String tasks = this == RETRY ? "tasks that have failed, or wait for a retry" : either(states) + " tasks";
        return "%s applies to %s.".formatted(Words.capital(Words.word(this)), tasks);
    }

    static String either(Set<TaskState> states) {
        return states.stream().sorted().map(Words::word).collect(joining(", ")).replaceFirst(", (\\w+)$", " or $1");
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
