package dev.cordon.console.operations.query;

import dev.cordon.BlockedKey;
import dev.cordon.Overview;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.text.Formats;
import java.util.List;
import java.util.Optional;

/** Finds and describes the tasks that cause an overview's {@linkplain BlockedKey blocked keys}. */
public final class BlockingTasks {
    private BlockingTasks() {}

    public static List<TaskStatus> find(WorkQueue queue, Overview overview, int limit) {
        long[] ids =
                overview.blockedKeys().stream().mapToLong(BlockedKey::taskId).toArray();
        return queue.tasks().withId(ids).list(limit);
    }

    /** Says which key the task blocks, and how to unblock it. Empty if it blocks none. */
    public static Optional<String> explain(Overview overview, TaskStatus task) {
        return overview.blockedKeys().stream()
                .filter(key -> key.taskId() == task.id())
                .findFirst()
                .map(key -> "It blocks key %s. %s".formatted(Formats.quoted(key.flowKey()), key.advice()));
    }
}
