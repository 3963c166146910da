package dev.cordon.console.operations.query;

import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.console.text.Formats;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An operator's filter on tasks. An empty or null component matches every task. */
public record TaskQuery(
        List<Long> ids,
        Set<TaskState> states,
        @Nullable String kind,
        @Nullable String queue,
        @Nullable String schedule,
        @Nullable String batch,
        @Nullable String flowKey,
        @Nullable String text,
        boolean suspects,
        @Nullable Long parent) {

    public static final TaskQuery ALL =
            new TaskQuery(List.of(), Set.of(), null, null, null, null, null, null, false, null);

    public TaskQuery withStates(Set<TaskState> states) {
        return new TaskQuery(ids, states, kind, queue, schedule, batch, flowKey, text, suspects, parent);
    }

    public TaskQuery withIds(List<Long> ids) {
        return new TaskQuery(ids, states, kind, queue, schedule, batch, flowKey, text, suspects, parent);
    }

    public TaskSelection select(WorkQueue from) {
        TaskSelection tasks = from.tasks();
        tasks = ids.isEmpty()
                ? tasks
                : tasks.withId(ids.stream().mapToLong(id -> id).toArray());
        tasks = states.isEmpty() ? tasks : tasks.inState(states.toArray(TaskState[]::new));
        tasks = kind == null ? tasks : tasks.ofKind(kind);
        tasks = queue == null ? tasks : tasks.inQueue(queue);
        tasks = schedule == null ? tasks : tasks.ofSchedule(schedule);
        tasks = batch == null ? tasks : tasks.inBatch(batch);
        tasks = flowKey == null ? tasks : tasks.withFlowKey(flowKey);
        tasks = text == null ? tasks : tasks.containing(text);
        tasks = parent == null ? tasks : tasks.childrenOf(parent);
        return suspects ? tasks.suspects() : tasks;
    }

    public boolean usesOnlyStateKindAndQueue() {
        return equals(new TaskQuery(List.of(), states, kind, queue, null, null, null, null, false, null));
    }

    /** Describes the conditions other than ids and states, as a phrase to follow the word "tasks". */
    public String describeConditions() {
        return condition("of kind", kind)
                + condition("in queue", queue)
                + condition("of schedule", schedule)
                + condition("in batch", batch)
                + condition("with flow key", flowKey)
                + (parent == null ? "" : " started by task " + parent)
                + condition("containing", text)
                + (suspects ? " that are suspects" : "");
    }

    private static String condition(String phrase, @Nullable String value) {
        return value == null ? "" : " " + phrase + " " + Formats.quoted(value);
    }
}
