package dev.cordon.console.operations.query;

import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WaitReason;
import dev.cordon.WorkQueue;
import dev.cordon.console.text.Formats;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The reasons for which the tasks of a list wait, by id. */
public record TaskWaits(Map<Long, List<WaitReason>> byTask) {
    public static final TaskWaits NONE = new TaskWaits(Map.of());

    private static final Set<TaskState> WAITING = Set.of(TaskState.READY, TaskState.DELAYED, TaskState.QUARANTINED);
    private static final Set<WaitReason.Type> BEHIND_A_TASK =
            Set.of(WaitReason.Type.EARLIER_TASK, WaitReason.Type.KEY_HELD, WaitReason.Type.RUNNING_LIMIT);

    public static TaskWaits of(WorkQueue queue, List<TaskStatus> tasks) {
        List<Long> ids = tasks.stream()
                .filter(task -> WAITING.contains(task.state()))
                .map(TaskStatus::id)
                .toList();
        return ids.isEmpty() ? NONE : new TaskWaits(new TreeMap<>(queue.whyWaiting(ids)));
    }

    /** Returns the reasons that a task's state and due time do not already give. */
    public List<WaitReason> notable(long taskId) {
        return byTask.getOrDefault(taskId, List.of()).stream()
                .filter(reason -> switch (reason.type()) {
                    case BACKLOG, DELAY, QUARANTINE -> false;
                    default -> true;
                })
                .toList();
    }

    /** Returns each reason that names a task in the way, once. */
    public List<WaitReason> tasksInTheWay() {
        return byTask.values().stream()
                .flatMap(List::stream)
                .filter(reason -> BEHIND_A_TASK.contains(reason.type()))
                .distinct()
                .toList();
    }

    /** Returns a few words for a cell of a table. */
    public static String brief(WaitReason reason) {
        String subject = reason.subject().map(WaitReason.Subject::name).orElse("");
        return switch (reason.type()) {
            case EARLIER_TASK -> "behind #" + subject;
            case REPLACED_RUN -> "replaces #" + subject;
            case SIGNAL -> "awaits a signal";
            case CHILDREN -> "awaits children";
            case ISOLATION -> "awaits isolation";
            case RETRY -> "awaits a retry";
            case SLEEP -> "sleeps";
            case SNOOZE -> "snoozed";
            default -> Formats.label(reason.type());
        };
    }
}
