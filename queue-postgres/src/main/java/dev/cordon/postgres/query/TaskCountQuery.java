package dev.cordon.postgres.query;

import dev.cordon.Tally;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;

/**
 * Counts tasks at a cost that does not grow with their number. Each table is read by an index, up to a limit. A count
 * that reaches the limit is estimated from a sample of the table's pages, so a small group stays exact beside a huge
 * one.
 */
final class TaskCountQuery {
    /** The most rows that one index scan may read. Groups that are scanned one by one divide it among them. */
    private static final int MAX_ROWS = 50_000;

    private static final int MIN_ROWS_PER_GROUP = 200;
    private static final int SAMPLED_PAGES = 2000;

    /**
     * Skips through ready_in_line from the first task of one queue, kind and priority to the next, and counts from each.
     * The dead entries that an old snapshot keeps before them are passed only once. Tasks with flow keys are counted
     * as one group. A task that was enqueued for a time in the past has been due only since it was enqueued.
     */
    private static final Part READY = new Part("ready", """
            WITH RECURSIVE groups AS (
                (SELECT cordon.digest(queue, kind) AS digest, flow, 0 - priority AS rank, xid, task_id, queue, kind, run_at
                 FROM cordon.ready ORDER BY 1, 2, 3, 4, task_id + 0 LIMIT 1)
                UNION ALL
                SELECT next.* FROM groups, LATERAL (
                    (SELECT cordon.digest(queue, kind), flow, 0 - priority, xid, task_id, queue, kind, run_at FROM cordon.ready
                     WHERE cordon.digest(queue, kind) = groups.digest AND (flow, 0 - priority) >= (0, groups.rank + 1) AND groups.flow = 0
                     ORDER BY 2, 3, 4, task_id + 0 LIMIT 1)
                    UNION ALL
                    (SELECT cordon.digest(queue, kind), flow, 0 - priority, xid, task_id, queue, kind, run_at FROM cordon.ready
                     WHERE cordon.digest(queue, kind) > groups.digest ORDER BY 1, 2, 3, 4, task_id + 0 LIMIT 1)
                    LIMIT 1) next
            ), share AS (SELECT greatest(:maxRows / greatest(count(*), 1), :minRows) FROM groups)
            SELECT queue, kind, 'ready' AS state, sum(tasks) AS tasks, sum(bytes) AS bytes,
                   max(tasks) >= (TABLE share) AS estimated,
                   min(greatest(earliest, (SELECT created_at FROM cordon.task WHERE id = first_id))) AS due_since
            FROM groups, LATERAL (
                SELECT count(*) AS tasks, sum(payload_bytes) AS bytes, min(run_at) AS earliest, min(task_id) AS first_id FROM (
                    (SELECT payload_bytes, groups.run_at, groups.task_id FROM cordon.ready
                     WHERE cordon.digest(queue, kind) = groups.digest AND flow = 0 AND 0 - priority = groups.rank
                       AND (xid, task_id + 0) >= (groups.xid, groups.task_id) AND groups.flow = 0
                     ORDER BY xid, task_id + 0 LIMIT (TABLE share))
                    UNION ALL
                    (SELECT payload_bytes, run_at, task_id FROM cordon.ready
                     WHERE cordon.digest(queue, kind) = groups.digest AND flow >= groups.flow AND groups.flow > 0
                     ORDER BY flow LIMIT (TABLE share))) scanned) counted
            GROUP BY 1, 2
            """, """
            SELECT queue, kind, 'ready' AS state, round(count(*) / :fraction)::bigint AS tasks,
                   round(sum(payload_bytes) / :fraction)::bigint AS bytes, :fraction < 1 AS estimated, NULL::timestamptz AS due_since
            FROM cordon.ready TABLESAMPLE SYSTEM (100 * :fraction) REPEATABLE (0) GROUP BY 1, 2, 3
            """);

    /** Walks waiting_by_time from its start, so what is due comes first, and waiting_aside. */
    private static final Part WAITING = new Part("waiting", """
            WITH by_time AS MATERIALIZED (
                SELECT scanned.* FROM unnest(ARRAY['backlog', 'ahead', 'alone']) AS lanes (lane), LATERAL (
                    SELECT task_id, queue, kind, payload_bytes, run_at, reason, parked FROM cordon.waiting
                    WHERE lane = lanes.lane AND NOT parked ORDER BY run_at LIMIT :maxRows) scanned
            ), quarantined_or_parked AS MATERIALIZED (
                SELECT task_id, queue, kind, payload_bytes, run_at, reason, parked FROM cordon.waiting
                WHERE reason = 'quarantine' OR parked ORDER BY run_at DESC LIMIT :maxRows
            ), counted AS (
                SELECT queue, kind, cordon.waiting_state(run_at, reason, parked) AS state, count(*) AS tasks,
                       sum(payload_bytes) AS bytes, min(run_at) AS run_at,
                       (array_agg(task_id ORDER BY run_at) FILTER (WHERE run_at <= now()))[1] AS first_due
                FROM (SELECT * FROM by_time WHERE reason <> 'quarantine' UNION ALL TABLE quarantined_or_parked) scanned GROUP BY 1, 2, 3
            )
            SELECT *, (SELECT count(*) >= :maxRows FROM quarantined_or_parked) OR CASE state
                WHEN 'ready' THEN (SELECT count(*) >= :maxRows FROM by_time WHERE run_at <= now())
                WHEN 'delayed' THEN (SELECT count(*) >= :maxRows FROM by_time) ELSE false END AS estimated,
                CASE state WHEN 'ready' THEN greatest(run_at, (SELECT created_at FROM cordon.task WHERE id = first_due)) END AS due_since
            FROM counted
            """, """
            SELECT queue, kind, cordon.waiting_state(run_at, reason, parked) AS state, round(count(*) / :fraction)::bigint AS tasks,
                   round(sum(payload_bytes) / :fraction)::bigint AS bytes, :fraction < 1 AS estimated, NULL::timestamptz AS due_since
            FROM cordon.waiting TABLESAMPLE SYSTEM (100 * :fraction) REPEATABLE (0) GROUP BY 1, 2, 3
            """);

    /** This table has only the tasks that workers own, so it needs no limit. */
    private static final String RUNNING = """
            SELECT queue, kind, 'running' AS state, count(*) AS tasks, sum(payload_bytes) AS bytes,
                   false AS estimated, NULL::timestamptz AS due_since
            FROM (SELECT queue, kind, payload_bytes FROM cordon.running ORDER BY task_id) scanned GROUP BY 1, 2
            """;

    /** Walks ended_by_age for each kind, and ended_in_failure. Both go newest first. */
    private static final Part ENDED = new Part("ended", """
            WITH groups AS MATERIALIZED (SELECT digest FROM cordon.kind_in_history),
                 share AS (SELECT greatest(:maxRows / greatest(count(*), 1), :minRows) FROM groups)
            SELECT counted.*, NULL::timestamptz AS due_since FROM groups, LATERAL (
                SELECT queue, kind, 'history' AS state, count(*) AS tasks, sum(payload_bytes) AS bytes,
                       sum(count(*)) OVER () >= (TABLE share) AS estimated
                FROM (SELECT queue, kind, payload_bytes FROM cordon.ended
                      WHERE state <> 'failed' AND cordon.digest('', kind) = groups.digest
                      ORDER BY aged_from DESC LIMIT (TABLE share)) scanned GROUP BY 1, 2) counted
            UNION ALL
            SELECT queue, kind, 'failed', count(*), sum(payload_bytes), sum(count(*)) OVER () >= :maxRows, NULL
            FROM (SELECT queue, kind, payload_bytes FROM cordon.ended WHERE state = 'failed'
                  ORDER BY ended_at DESC LIMIT :maxRows) scanned GROUP BY 1, 2
            """, """
            SELECT queue, kind, CASE state WHEN 'failed' THEN 'failed' ELSE 'history' END AS state,
                   round(count(*) / :fraction)::bigint AS tasks,
                   round(sum(payload_bytes) / :fraction)::bigint AS bytes, :fraction < 1 AS estimated, NULL::timestamptz AS due_since
            FROM cordon.ended TABLESAMPLE SYSTEM (100 * :fraction) REPEATABLE (0) GROUP BY 1, 2, 3
            """);

    /** The fraction of a table's pages to sample. */
    private static final String FRACTION = """
            SELECT least(1, :pages * current_setting('block_size')::float8 / greatest(1, pg_relation_size(('cordon.' || :table)::regclass)))
            """;

    /** The tasks of a queue and kind that a {@link dev.cordon.Workload} counts under the given name. */
    record Group(String queue, String kind, String state) {}

    /** A group's count and, if it is ready, the time since which its oldest task has been due. */
    record Count(Tally tally, Optional<Instant> dueSince) {
        static final Count NONE = new Count(Tally.NONE, Optional.empty());

        Count plus(Count other) {
            return new Count(
                    tally.plus(other.tally),
                    Stream.concat(dueSince.stream(), other.dueSince.stream()).min(Instant::compareTo));
        }

        /** A scan that reached its limit still gives a lower bound. */
        Count refinedBy(Count sample) {
            Tally sampled = sample.tally;
            Tally refined = new Tally(
                    Math.max(tally.tasks(), sampled.tasks()),
                    Math.max(tally.bytes(), sampled.bytes()),
                    sampled.estimated());
            return tally.estimated() ? new Count(refined, dueSince) : this;
        }
    }

    /** The statements that count one table. A sample's fixed seed picks the same pages each time, so that estimates are stable. */
    private record Part(String table, String scan, String sample) {}

    private record GroupCount(Group group, Count count) {}

    private TaskCountQuery() {}

    static Map<Group, Count> count(Handle handle) {
        Map<Group, Count> all = read(handle.createQuery(RUNNING));
        for (Part part : List.of(READY, WAITING, ENDED)) {
            count(handle, part).forEach((group, count) -> all.merge(group, count, Count::plus));
        }
        return all;
    }

    private static Map<Group, Count> count(Handle handle, Part part) {
        Map<Group, Count> counts =
                read(handle.createQuery(part.scan()).bind("maxRows", MAX_ROWS).bind("minRows", MIN_ROWS_PER_GROUP));
        if (counts.values().stream().anyMatch(count -> count.tally().estimated())) {
            double fraction = handle.createQuery(FRACTION)
                    .bind("pages", SAMPLED_PAGES)
                    .bind("table", part.table())
                    .mapTo(double.class)
                    .one();
            read(handle.createQuery(part.sample()).bind("fraction", fraction))
                    .forEach((group, sampled) -> counts.merge(group, sampled, Count::refinedBy));
        }
        return counts;
    }

    private static Map<Group, Count> read(Query query) {
        return query.mapTo(GroupCount.class)
                .collect(Collectors.toMap(GroupCount::group, GroupCount::count, Count::plus, HashMap::new));
    }
}
