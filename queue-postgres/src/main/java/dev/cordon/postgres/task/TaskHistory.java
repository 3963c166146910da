package dev.cordon.postgres.task;

import dev.cordon.TaskEvent;
import dev.cordon.postgres.jdbc.DirectQuery;
import dev.cordon.postgres.jdbc.RecordMapper;
import dev.cordon.postgres.jdbc.SqlValues;
import dev.cordon.spi.task.NewEvent;
import dev.cordon.spi.task.SplitTrace;
import dev.cordon.spi.task.Transition;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads each task's latest events. A writer has the lock on the task's row, unless it is a caller's
 * transaction that cancels a run. Events share the frames of their stack traces.
 */
public final class TaskHistory {
    private static final String ADD = """
            SELECT cordon.add_events(
                ?::bigint[], ?::text[], ?::text[], ?::text[], ?::integer[], ?::text[], ?::text, ?::bigint[], ?::integer)
            """;

    private static final String READ = """
            SELECT at, type, message, stack_trace, worker, (SELECT frames FROM cordon.stack_frames WHERE id = frames_id) AS frames
            FROM (SELECT * FROM cordon.event WHERE task_id = :task ORDER BY id DESC LIMIT :kept) latest ORDER BY id
            """;

    private TaskHistory() {}

    /**
     * An event as {@code add_events} takes it.
     *
     * @param framesNumber the position of its frames among the distinct frames of the call, from 1, or 0 for none
     */
    private record Row(
            long taskId, NewEvent event, @Nullable String traceMessages, int framesNumber) {
        static Row of(long taskId, NewEvent event, Map<String, Integer> distinctFrames) {
            SplitTrace trace = event.trace();
            if (trace == null) {
                return new Row(taskId, event, null, 0);
            }
            return new Row(
                    taskId,
                    event,
                    trace.messages().equals(event.message()) ? null : trace.messages(),
                    distinctFrames.computeIfAbsent(trace.frames(), unused -> distinctFrames.size() + 1));
        }
    }

    static void append(Pipeline writes, List<Transition> transitions, @Nullable String worker) {
        Map<String, Integer> distinctFrames = new LinkedHashMap<>();
        List<Row> rows = new ArrayList<>();
        List<Long> toTrim = new ArrayList<>();
        for (Transition transition : transitions) {
            long taskId = transition.task().id();
            transition.events().forEach(event -> rows.add(Row.of(taskId, event, distinctFrames)));
            // The worker of a run that is told to stop may remove the task's events, and must not find them locked.
            if (!transition.events().isEmpty() && !(transition.to() instanceof Transition.Stopping)) {
                toTrim.add(taskId);
            }
        }
        add(writes, rows, distinctFrames, worker, toTrim);
    }

    public static void append(Handle handle, long taskId, NewEvent event, String worker) {
        Map<String, Integer> distinctFrames = new LinkedHashMap<>();
        Pipeline writes = new Pipeline();
        add(writes, List.of(Row.of(taskId, event, distinctFrames)), distinctFrames, worker, List.of(taskId));
        writes.execute(handle);
    }

    public static List<TaskEvent> read(Handle handle, long taskId) {
        return handle.createQuery(READ)
                .bind("kept", TaskEvent.KEPT)
                .bind("task", taskId)
                .map(RecordMapper.of(TaskEvent.class).with("stackTrace", (row, context) -> stackTrace(row)))
                .list();
    }

    private static void add(
            Pipeline writes,
            List<Row> rows,
            Map<String, Integer> distinctFrames,
            @Nullable String worker,
            List<Long> toTrim) {
        writes.add(ADD, rows)
                .longs(Row::taskId)
                .texts(row -> SqlValues.word(row.event().type()))
                .texts(row -> row.event().message())
                .texts(Row::traceMessages)
                .ints(Row::framesNumber)
                .value(distinctFrames.keySet().toArray(String[]::new))
                .value(worker)
                .value(DirectQuery.ids(toTrim))
                .value(TaskEvent.KEPT);
    }

    private static Optional<String> stackTrace(ResultSet row) throws SQLException {
        String frames = row.getString("frames");
        String rest = row.getString("stack_trace");
        return frames == null
                ? Optional.ofNullable(rest)
                : Optional.of(
                        new SplitTrace(frames, Objects.requireNonNullElse(rest, row.getString("message"))).join());
    }
}
