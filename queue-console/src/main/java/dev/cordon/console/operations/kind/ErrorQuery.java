package dev.cordon.console.operations.kind;

import dev.cordon.ErrorGroups;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.console.operations.admin.TaskAction;
import dev.cordon.console.operations.query.NotFoundException;
import dev.cordon.console.operations.query.TaskQuery;
import dev.cordon.console.text.Formats;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The tasks whose errors are grouped.
 *
 * @param state one of {@link #STATES}
 */
public record ErrorQuery(
        TaskState state, @Nullable String kind, @Nullable String queue) {
    /** A task that waits for a retry is delayed. */
    public static final List<TaskState> STATES = List.of(TaskState.FAILED, TaskState.QUARANTINED, TaskState.DELAYED);

    public static final int LIMIT = 10_000;

    public ErrorQuery {
        if (!STATES.contains(state)) {
            throw new IllegalArgumentException(
                    "Errors are grouped for failed, quarantined or delayed tasks, not for %s ones."
                            .formatted(Formats.label(state)));
        }
    }

    public ErrorGroups group(WorkQueue from, int limit) {
        return ErrorGroups.of(tasks(List.of()).select(from), limit);
    }

    /** Returns the tasks of one group that are still in this state. */
    public TaskQuery tasksOf(ErrorGroups errors, String key) {
        return tasks(errors.find(key)
                .orElseThrow(() -> new NotFoundException(
                        "None of the %s that were grouped has the cause %s. Its tasks may have been retried already."
                                .formatted(describe(errors.size()), Formats.quoted(key))))
                .taskIds());
    }

    /** The action that makes the tasks run again now. */
    public TaskAction action() {
        return state == TaskState.QUARANTINED ? TaskAction.RELEASE : TaskAction.RETRY;
    }

    /** Says how many tasks and causes there are, and whether older tasks were left out. */
    public String summary(ErrorGroups errors, int limit) {
        String counts = errors.groups().isEmpty()
                ? "No %s task has an error.".formatted(Formats.label(state))
                : "%s, with %s."
                        .formatted(
                                describe(errors.size()),
                                Formats.count(errors.groups().size(), "cause"));
        return errors.complete()
                ? counts
                : "Only the newest %s were read; older ones may have other causes. Among them: %s%s"
                        .formatted(
                                describe(limit), counts.substring(0, 1).toLowerCase(Locale.ROOT), counts.substring(1));
    }

    private String describe(long tasks) {
        return Formats.count(tasks, Formats.label(state) + " task");
    }

    private TaskQuery tasks(List<Long> ids) {
        return new TaskQuery(ids, Set.of(state), kind, queue, null, null, null, null, false, null);
    }
}
