package dev.cordon.postgres.query;

import dev.cordon.BlockedKey;
import dev.cordon.KeyOrder;
import dev.cordon.Overview;
import dev.cordon.TaskState;
import dev.cordon.flow.RunnableTasks;
import dev.cordon.postgres.flow.PostgresCandidates;
import dev.cordon.postgres.flow.PostgresCandidates.Locking;
import dev.cordon.postgres.jdbc.Sql;
import dev.cordon.postgres.task.KindTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/** What flow control holds back, as an overview shows it. No backlog is walked, and no gate is locked. */
final class BlockedFlowQuery {
    private static final int MAX_ROWS = 10_000;

    /** Walks ended_by_flow and waiting_aside, and looks in ready_in_line for the first task behind each that it finds. */
    private static final String BLOCKED = """
            WITH stuck AS MATERIALIZED (
                SELECT failed.* FROM unnest(:names::text[]) name, LATERAL (
                    SELECT flow, task_id, 'failed' AS state FROM cordon.failed_in_flow WHERE kind = name
                    ORDER BY flow LIMIT :walked) failed
                UNION ALL
                SELECT flow, task_id, 'quarantined' FROM (
                    SELECT flow, task_id, kind FROM cordon.waiting WHERE reason = 'quarantine' AND run_at > now()
                    ORDER BY run_at DESC LIMIT :walked) aside
                WHERE flow > 0 AND kind = ANY (:names::text[])
            ), blocking AS (
                SELECT *, count(*) OVER () AS keys FROM (SELECT DISTINCT ON (flow) * FROM stuck ORDER BY flow, task_id) first
                WHERE first.task_id < (
                    SELECT task_id FROM cordon.ready
                    WHERE cordon.digest(queue, kind) = cordon.digest(:queue, :kind) AND flow = first.flow
                    ORDER BY 0 - priority, xid, task_id + 0 LIMIT 1)
                ORDER BY task_id LIMIT :listed
            )
            SELECT *, (SELECT flow_key FROM cordon.task WHERE id = task_id) AS flow_key FROM blocking
            """;

    /** By primary key, and by waiting_by_time for tasks that are due and that no worker has made ready. */
    private static final String DUE_SINCE = """
            SELECT min(greatest(run_at, (SELECT created_at FROM cordon.task WHERE id = task_id))) AS since FROM (
                SELECT task_id, run_at FROM cordon.ready WHERE task_id = ANY (:ids)
                UNION ALL
                SELECT task_id, run_at FROM cordon.waiting WHERE task_id = ANY (:ids)
                UNION ALL
                SELECT task_id, run_at FROM (
                    SELECT task_id, run_at, queue, kind FROM cordon.waiting WHERE lane = 'backlog' AND NOT parked AND run_at <= now()
                    ORDER BY run_at LIMIT :walked) unseen
                WHERE queue = :queue AND kind = :kind) runnable
            """;

    private final Handle handle;
    private final Map<String, PostgresCandidates> gates;
    private final List<BlockedKey> blockedKeys = new ArrayList<>();

    /** Of one queue and kind. */
    record Found(Optional<Instant> runnableSince, int blockedKeys) {}

    BlockedFlowQuery(Handle handle) {
        this.handle = handle;
        this.gates = handle.createQuery("SELECT *, now() FROM (" + KindTable.SELECT + ") k")
                .map((row, context) -> PostgresCandidates.of(handle, 0, 0, Locking.NONE, row))
                .filter(candidates -> RunnableTasks.canBlock(candidates.limits()))
                .collect(Collectors.toMap(PostgresCandidates::kind, candidates -> candidates));
    }

    Found find(String queue, String kind, Optional<Instant> dueSince) {
        PostgresCandidates candidates = gates.get(kind);
        if (candidates == null || dueSince.isEmpty()) {
            return new Found(dueSince, 0);
        }
        return new Found(
                RunnableTasks.find(candidates, candidates.limits(), candidates.now(), queue, kind)
                        .map(ids -> dueSince(queue, kind, ids))
                        .orElse(dueSince),
                candidates.limits().order() == KeyOrder.STRICT ? blocked(queue, candidates) : 0);
    }

    /** The first of each queue and kind that has been looked at. */
    List<BlockedKey> blockedKeys() {
        return blockedKeys;
    }

    private Optional<Instant> dueSince(String queue, String kind, List<Long> ids) {
        return handle.createQuery(DUE_SINCE)
                .bindArray("ids", Long.class, ids)
                .bindMap(Map.of("queue", queue, "kind", kind, "walked", MAX_ROWS))
                .map((row, context) -> Sql.optionalInstant(row, "since"))
                .one();
    }

    private int blocked(String queue, PostgresCandidates candidates) {
        return handle.createQuery(BLOCKED)
                .bindArray("names", String.class, candidates.names())
                .bindMap(Map.of(
                        "queue", queue, "kind", candidates.kind(), "walked", MAX_ROWS, "listed", Overview.LISTED_KEYS))
                .reduceResultSet(0, (count, row, context) -> {
                    blockedKeys.add(new BlockedKey(
                            queue,
                            candidates.kind(),
                            row.getString("flow_key"),
                            row.getLong("task_id"),
                            Sql.word(row, "state", TaskState.class)));
                    return row.getInt("keys");
                });
    }
}
