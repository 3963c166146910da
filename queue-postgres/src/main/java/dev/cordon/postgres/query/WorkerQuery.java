package dev.cordon.postgres.query;

import dev.cordon.Finding;
import dev.cordon.WorkerNotice;
import dev.cordon.WorkerStatus;
import dev.cordon.postgres.jdbc.RecordMapper;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** Reads the workers that have neither stopped nor been declared dead, oldest first. */
final class WorkerQuery {
    private static final String WORKERS = """
            SELECT name, host, pid, queues, kinds, started_at, heartbeat_at AS last_heartbeat, heap_used, heap_max, stuck_runs,
                   withheld AS withheld_slots, isolating IS NOT NULL AS isolating, heartbeat_at + lease <= now() AS silent,
                   notice_types, notice_kinds, notices,
                   ARRAY(SELECT task_id FROM cordon.stuck_run WHERE worker_id = w.id ORDER BY task_id) AS stuck_tasks
            FROM cordon.worker w WHERE death_id IS NULL ORDER BY started_at, id
            """;

    private WorkerQuery() {}

    static List<WorkerStatus> read(Handle handle) {
        return handle.createQuery(WORKERS)
                .map(RecordMapper.of(WorkerStatus.class)
                        .with("notices", (row, context) -> notices(row))
                        .with(
                                "stuckTasks",
                                (row, context) -> List.of(
                                        (Long[]) row.getArray("stuck_tasks").getArray())))
                .list();
    }

    /** Leaves out the types that only a later release has. */
    private static List<WorkerNotice> notices(ResultSet row) throws SQLException {
        String[] types = (String[]) row.getArray("notice_types").getArray();
        String[] kinds = (String[]) row.getArray("notice_kinds").getArray();
        String[] messages = (String[]) row.getArray("notices").getArray();
        return IntStream.range(0, types.length)
                .boxed()
                .flatMap(n -> Stream.of(Finding.Type.values())
                        .filter(type -> type.name().equals(types[n]))
                        .map(type -> new WorkerNotice(
                                type, messages[n], Optional.of(kinds[n]).filter(kind -> !kind.isEmpty()))))
                .toList();
    }
}
