package dev.cordon.console.web;

import dev.cordon.RawPayload;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.desk.Words;
import java.util.List;
import java.util.Map;

/** The first few characters of some payloads, by which people tell tasks apart. */
record Previews(Map<Long, RawPayload> starts) {
    /** The rows of a line-up that are shown. */
    static final int LINEUP = 8;

    private static final int CHARACTERS = 120;

    static Previews of(WorkQueue queue, List<Long> ids) {
        long[] wanted = ids.stream().mapToLong(id -> id).toArray();
        return new Previews(
                ids.isEmpty() ? Map.of() : queue.tasks().withId(wanted).payloads(ids.size(), 4 * CHARACTERS + 1));
    }

    static Previews ofTasks(WorkQueue queue, List<TaskStatus> tasks) {
        return of(queue, tasks.stream().map(TaskStatus::id).toList());
    }

    /** Empty if the task has gone. */
    String text(long id) {
        RawPayload start = starts.get(id);
        return start == null ? "" : Words.line(start.text(), CHARACTERS);
    }
}
