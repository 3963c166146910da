package dev.cordon.console.desk;

import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tasks that an operator asks for. An empty or null part matches all. */
public record TaskQuery(
        List<Long> ids,
        Set<TaskState> states,
        @Nullable String kind,
        @Nullable String queue,
        @Nullable String schedule,
        @Nullable String batch,
        @Nullable String flowKey,
        @Nullable String text,
        boolean suspects) {

    public static final TaskQuery ALL = new TaskQuery(List.of(), Set.of(), null, null, null, null, null, null, false);

    public TaskQuery withStates(Set<TaskState> states) {
        return new TaskQuery(ids, states, kind, queue, schedule, batch, flowKey, text, suspects);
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
        return suspects ? tasks.suspects() : tasks;
    }

    /** Whether it asks for nothing but states, a kind or a queue. */
    public boolean isByNamesAlone() {
        return equals(new TaskQuery(List.of(), states, kind, queue, null, null, null, null, false));
    }

    /** The conditions other than ids and states, to follow the word "tasks". */
    public String conditions() {
        return part("of kind", kind)
                + part("in queue", queue)
                + part("of schedule", schedule)
                + part("in batch", batch)
                + part("with flow key", flowKey)
                + part("containing", text)
                + (suspects ? " under suspicion" : "");
    }

    private static String part(String words, @Nullable String value) {
        return value == null ? "" : " " + words + " " + Words.quoted(value);
    }
}
