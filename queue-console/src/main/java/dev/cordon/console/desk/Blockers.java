package dev.cordon.console.desk;

import dev.cordon.BlockedKey;
import dev.cordon.Overview;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import java.util.List;
import java.util.Optional;

/** The tasks that are in the way of an overview's {@linkplain BlockedKey blocked keys}. */
public final class Blockers {
    private Blockers() {}

    public static List<TaskStatus> find(WorkQueue queue, Overview overview, int limit) {
        long[] ids =
                overview.blockedKeys().stream().mapToLong(BlockedKey::taskId).toArray();
        return queue.tasks().withId(ids).list(limit);
    }

    /** What a task holds up and the ways out, unless it is none of them. */
    public static Optional<String> explain(Overview overview, TaskStatus task) {
        return overview.blockedKeys().stream()
                .filter(key -> key.taskId() == task.id())
                .findFirst()
                .map(key -> "It holds up key %s: later tasks wait until it is %s."
                        .formatted(
                                Words.quoted(key.flowKey()),
                                key.state() == TaskState.FAILED
                                        ? "retried and succeeds, or is deleted"
                                        : "released and succeeds, or is cancelled"));
    }
}
