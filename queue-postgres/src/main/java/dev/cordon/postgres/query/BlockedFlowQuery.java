package dev.cordon.postgres.query;

import dev.cordon.BlockedKey;
import dev.cordon.HeldKey;
import dev.cordon.KeyOrder;
import dev.cordon.Overview;
import dev.cordon.flow.RunnableTasks;
import dev.cordon.postgres.flow.PostgresCandidates;
import dev.cordon.postgres.task.KindTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/**
 * Finds which tasks are blocked by limits, by holds or by the order of their keys, for an overview. It scans no backlog and takes
 * no lock.
 */
final class BlockedFlowQuery {
    private static final int MAX_ROWS = 10_000;

    /** Walks ended_by_flow and waiting_aside, and reads from ready_in_line the first task behind each that it finds. */
    private static final String BLOCKED = """
            WITH stuck AS MATERIALIZED (
                SELECT failed.* FROM unnest(:names::text[]) name, LATERAL (
                    SELECT flow, task_id, 'failed' AS state FROM cordon.failed_in_flow WHERE kind = name
                    ORDER BY flow LIMIT :maxRows) failed
                UNION ALL
                SELECT flow, task_id, 'quarantined' FROM (
                    SELECT flow, task_id, kind FROM cordon.waiting WHERE reason = 'quarantine' AND run_at > now()
                    ORDER BY run_at DESC LIMIT :maxRows) quarantined
                WHERE flow > 0 AND kind = ANY (:names::text[])
            ), blocking AS (
                SELECT *, count(*) OVER () AS keys FROM (SELECT DISTINCT ON (flow) * FROM stuck ORDER BY flow, task_id) first
                WHERE first.task_id < (
                    SELECT task_id FROM cordon.ready
                    WHERE cordon.digest(queue, kind) = cordon.digest(:queue, :kind) AND flow = first.flow
                    ORDER BY 0 - priority, xid, task_id + 0 LIMIT 1)
                ORDER BY task_id LIMIT :listed
            )
            SELECT *, :queue::text AS queue, :kind::text AS kind, (SELECT flow_key FROM cordon.task WHERE id = task_id) AS flow_key
            FROM blocking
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
                    ORDER BY run_at LIMIT :maxRows) not_promoted
                WHERE queue = :queue AND kind = :kind) runnable
            """;

    private static final String KINDS_WITH_HOLDS =
            "SELECT DISTINCT kind FROM cordon.key_hold WHERE until >= now() - :grace::interval";

    private static final String HELD = """
            SELECT * FROM (
                SELECT DISTINCT ON (flow, kind) kind, flow_key, until, task_id FROM cordon.key_hold WHERE until > now()
                ORDER BY flow, kind, until DESC, task_id) longest
            ORDER BY until DESC, task_id LIMIT :listed
            """;

    private final Handle handle;
    private final Map<String, PostgresCandidates.Kind> limitedKinds;
    private final List<BlockedKey> blockedKeys = new ArrayList<>();

    /** The result for one queue and kind. */
    record Found(Optional<Instant> runnableSince, int blockedKeys) {}

    BlockedFlowQuery(Handle handle, List<KindTable.Row> kinds) {
        this.handle = handle;
        Set<String> withHolds = handle.createQuery(KINDS_WITH_HOLDS)
                .bind("grace", RunnableTasks.GRACE)
                .mapTo(String.class)
                .set();
        this.limitedKinds = kinds.stream()
                .filter(kind -> RunnableTasks.canBlock(kind.limits()) || !Collections.disjoint(kind.names(), withHolds))
                .map(kind -> new PostgresCandidates.Kind(
                        kind.name(),
                        kind.names(),
                        kind.limits(),
                        kind.counters().onTrial(),
                        kind.now()))
                .collect(Collectors.toMap(PostgresCandidates.Kind::name, kind -> kind));
    }

    Found find(String queue, String name, Optional<Instant> dueSince) {
        PostgresCandidates.Kind kind = limitedKinds.get(name);
        if (kind == null || dueSince.isEmpty()) {
            return new Found(dueSince, 0);
        }
        PostgresCandidates candidates = new PostgresCandidates(handle, 0, 0, kind, false);
        return new Found(
                RunnableTasks.find(candidates, kind.limits(), kind.now(), queue, name)
                        .map(ids -> dueSince(queue, name, ids))
                        .orElse(dueSince),
                kind.limits().order() == KeyOrder.STRICT ? blocked(queue, kind) : 0);
    }

    /** The first few blocked keys of each queue and kind that was passed to {@link #find}. */
    List<BlockedKey> blockedKeys() {
        return blockedKeys;
    }

    List<HeldKey> heldKeys() {
        return handle.createQuery(HELD)
                .bind("listed", Overview.LISTED_KEYS)
                .mapTo(HeldKey.class)
                .list();
    }

    private Optional<Instant> dueSince(String queue, String kind, List<Long> ids) {
        return handle.createQuery(DUE_SINCE)
                .bindArray("ids", Long.class, ids)
                .bindMap(Map.of("queue", queue, "kind", kind, "maxRows", MAX_ROWS))
                .mapTo(Instant.class)
                .findOne();
    }

    private int blocked(String queue, PostgresCandidates.Kind kind) {
        record Listed(BlockedKey key, int keys) {}
        List<Listed> listed = handle.createQuery(BLOCKED)
                .bindArray("names", String.class, kind.names())
                .bindMap(Map.of(
                        "queue", queue, "kind", kind.name(), "maxRows", MAX_ROWS, "listed", Overview.LISTED_KEYS))
                .mapTo(Listed.class)
                .list();
        listed.forEach(row -> blockedKeys.add(row.key()));
        return listed.isEmpty() ? 0 : listed.get(0).keys();
    }
}
