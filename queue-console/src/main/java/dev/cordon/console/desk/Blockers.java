package dev.cordon.console.desk;

import dev.cordon.KeyOrder;
import dev.cordon.KindStatus;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import java.util.List;
import java.util.stream.Stream;

/** The failed and quarantined tasks that hold up their flow keys, because their kinds keep a strict order. */
public final class Blockers {
    private static final List<TaskState> STUCK = List.of(TaskState.QUARANTINED, TaskState.FAILED);

    private Blockers() {}

    /** It asks for one state at a time, which an index serves. */
    public static List<TaskStatus> find(WorkQueue queue, int limit) {
        return strictKinds(queue)
                .flatMap(kind ->
                        STUCK.stream().map(state -> queue.tasks().ofKind(kind).inState(state)))
                .flatMap(tasks -> tasks.list(limit).stream())
                .filter(task -> task.flowKey().isPresent())
                .limit(limit)
                .toList();
    }

    public static boolean blocks(WorkQueue queue, TaskStatus task) {
        return task.flowKey().isPresent()
                && STUCK.contains(task.state())
                && strictKinds(queue).anyMatch(task.kind()::equals);
    }

    /** What a blocking task does, and the ways out. */
    public static String explain(TaskStatus task) {
        return "It holds up key %s: later tasks wait until it is %s."
                .formatted(
                        Words.quoted(task.flowKey().orElseThrow()),
                        task.state() == TaskState.FAILED
                                ? "retried and succeeds, or is deleted"
                                : "released and succeeds, or is cancelled");
    }

    private static Stream<String> strictKinds(WorkQueue queue) {
        return queue.kinds().stream()
                .filter(kind -> kind.limits().order() == KeyOrder.STRICT)
                .map(KindStatus::name);
    }
}
