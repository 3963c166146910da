package dev.cordon.console.operations.query;

import dev.cordon.RawPayload;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.text.Formats;
import java.util.List;
import java.util.Map;

/** The first characters of some payloads, which lists show so that people can tell tasks apart. */
public record PayloadPreviews(Map<Long, RawPayload> prefixes, int characters) {
    public static PayloadPreviews of(WorkQueue queue, List<Long> ids, int characters) {
        long[] wanted = ids.stream().mapToLong(id -> id).toArray();
        return new PayloadPreviews(
                ids.isEmpty() ? Map.of() : queue.tasks().withId(wanted).payloads(ids.size(), 4 * characters + 1),
                characters);
    }

    public static PayloadPreviews ofTasks(WorkQueue queue, List<TaskStatus> tasks, int characters) {
        return of(queue, tasks.stream().map(TaskStatus::id).toList(), characters);
    }

    /** Returns an empty string if the task no longer exists. */
    public String text(long id) {
        RawPayload prefix = prefixes.get(id);
        return prefix == null ? "" : Formats.oneLine(prefix.text(), characters);
    }
}
