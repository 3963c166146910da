package dev.cordon.postgres.query;

import dev.cordon.Tally;
import dev.cordon.postgres.jdbc.Sql;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.SqlStatements;

/**
 * Counts tasks at a cost that does not grow with their number. Each table is walked by an index, up to a limit. Whatever
 * the limit cuts short is estimated from a sample of the table's pages, so a small group stays exact beside a huge one.
 */
final class TaskCountQuery {
    /** The rows that one walk may read. Groups that are walked one by one share it. */
    private static final int MAX_ROWS = 50_000;

    private static final int MIN_ROWS_PER_GROUP = 200;
    private static final int SAMPLED_PAGES = 2000;

    private static final String SHARE =
            ", share AS (SELECT greatest(:walked / greatest(count(*), 1), :least) FROM line) ";

    /** A task that was enqueued for a time in the past has waited only since it was enqueued. */
    private static final String DUE_SINCE = "greatest(%s, (SELECT created_at FROM cordon.task WHERE id = %s))";

    /**
     * Skips through ready_in_line from the first task of one queue, kind and priority to the next, and counts from each.
     * The dead entries that an old snapshot keeps before them are passed only once. Tasks with flow keys are counted as one line.
     */
    private static final Part READY =
            new Part("ready", "'ready'", """
            WITH RECURSIVE line AS (
                (SELECT cordon.digest(queue, kind) AS digest, flow, 0 - priority AS rank, xid, task_id, queue, kind, run_at
                 FROM cordon.ready ORDER BY 1, 2, 3, 4, task_id + 0 LIMIT 1)
                UNION ALL
                SELECT next.* FROM line, LATERAL (
                    (SELECT cordon.digest(queue, kind), flow, 0 - priority, xid, task_id, queue, kind, run_at FROM cordon.ready
                     WHERE cordon.digest(queue, kind) = line.digest AND (flow, 0 - priority) >= (0, line.rank + 1) AND line.flow = 0
                     ORDER BY 2, 3, 4, task_id + 0 LIMIT 1)
                    UNION ALL
                    (SELECT cordon.digest(queue, kind), flow, 0 - priority, xid, task_id, queue, kind, run_at FROM cordon.ready
                     WHERE cordon.digest(queue, kind) > line.digest ORDER BY 1, 2, 3, 4, task_id + 0 LIMIT 1)
                    LIMIT 1) next
            )
            """ + SHARE + """
            SELECT queue, kind, 'ready' AS state, sum(tasks) AS tasks, sum(bytes) AS bytes,
                   max(tasks) >= (TABLE share) AS cut, min(%s) AS due_since
            FROM line, LATERAL (
                SELECT count(*) AS tasks, sum(payload_bytes) AS bytes, min(run_at) AS earliest, min(task_id) AS first_id FROM (
                    (SELECT payload_bytes, line.run_at, line.task_id FROM cordon.ready
                     WHERE cordon.digest(queue, kind) = line.digest AND flow = 0 AND 0 - priority = line.rank
                       AND (xid, task_id + 0) >= (line.xid, line.task_id) AND line.flow = 0
                     ORDER BY xid, task_id + 0 LIMIT (TABLE share))
                    UNION ALL
                    (SELECT payload_bytes, run_at, task_id FROM cordon.ready
                     WHERE cordon.digest(queue, kind) = line.digest AND flow >= line.flow AND line.flow > 0
                     ORDER BY flow LIMIT (TABLE share))) walked) counted
            GROUP BY 1, 2
            """.formatted(DUE_SINCE.formatted("earliest", "first_id")));

    private static final String WAITING_STATE = """
            CASE WHEN run_at > now() AND reason = 'quarantine' THEN 'quarantined'
                 WHEN run_at > now() OR parked THEN 'delayed' ELSE 'ready' END""";

    /** Walks waiting_by_time from its start, so what is due comes first, and waiting_aside. */
    private static final Part WAITING = new Part(
            "waiting", WAITING_STATE, """
            WITH in_turn AS MATERIALIZED (
                SELECT walked.* FROM unnest(ARRAY['backlog', 'ahead', 'alone']) AS lanes (lane), LATERAL (
                    SELECT task_id, queue, kind, payload_bytes, run_at, reason, parked FROM cordon.waiting
                    WHERE lane = lanes.lane AND NOT parked ORDER BY run_at LIMIT :walked) walked
            ), aside AS MATERIALIZED (
                SELECT task_id, queue, kind, payload_bytes, run_at, reason, parked FROM cordon.waiting
                WHERE reason = 'quarantine' OR parked ORDER BY run_at DESC LIMIT :walked
            ), counted AS (
                SELECT queue, kind, %s AS state, count(*) AS tasks, sum(payload_bytes) AS bytes, min(run_at) AS run_at,
                       (array_agg(task_id ORDER BY run_at) FILTER (WHERE run_at <= now()))[1] AS first_due
                FROM (SELECT * FROM in_turn WHERE reason <> 'quarantine' UNION ALL TABLE aside) walked GROUP BY 1, 2, 3
            )
            SELECT *, (SELECT count(*) >= :walked FROM aside) OR CASE state
                WHEN 'ready' THEN (SELECT count(*) >= :walked FROM in_turn WHERE run_at <= now())
                WHEN 'delayed' THEN (SELECT count(*) >= :walked FROM in_turn) ELSE false END AS cut,
                CASE state WHEN 'ready' THEN %s END AS due_since
            FROM counted
            """.formatted(WAITING_STATE, DUE_SINCE.formatted("run_at", "first_due")));

    /** It is never larger than what the workers hold. */
    private static final Part RUNNING = new Part("running", "'running'", """
            SELECT queue, kind, 'running' AS state, count(*) AS tasks, sum(payload_bytes) AS bytes, false AS cut, NULL::timestamptz AS due_since
            FROM (SELECT queue, kind, payload_bytes FROM cordon.running ORDER BY task_id) walked GROUP BY 1, 2
            """);

    /** Skips through ended_by_age from one kind to the next. */
    static final String KINDS_IN_HISTORY = """
            WITH RECURSIVE line AS (
                (SELECT cordon.digest('', kind) AS digest FROM cordon.ended WHERE state <> 'failed' ORDER BY 1 DESC LIMIT 1)
                UNION ALL
                SELECT next.* FROM line, LATERAL (
                    SELECT cordon.digest('', kind) FROM cordon.ended
                    WHERE state <> 'failed' AND cordon.digest('', kind) < line.digest ORDER BY 1 DESC LIMIT 1) next
            )
            """;

    /** Walks ended_by_age for each kind, and ended_in_failure. Both go newest first. */
    private static final Part ENDED = new Part(
            "ended", "CASE state WHEN 'failed' THEN 'failed' ELSE 'history' END", KINDS_IN_HISTORY + SHARE + """
            SELECT counted.*, NULL::timestamptz AS due_since FROM line, LATERAL (
                SELECT queue, kind, 'history' AS state, count(*) AS tasks, sum(payload_bytes) AS bytes,
                       sum(count(*)) OVER () >= (TABLE share) AS cut
                FROM (SELECT queue, kind, payload_bytes FROM cordon.ended
                      WHERE state <> 'failed' AND cordon.digest('', kind) = line.digest
                      ORDER BY aged_from DESC LIMIT (TABLE share)) walked GROUP BY 1, 2) counted
            UNION ALL
            SELECT queue, kind, 'failed', count(*), sum(payload_bytes), sum(count(*)) OVER () >= :walked, NULL
            FROM (SELECT queue, kind, payload_bytes FROM cordon.ended WHERE state = 'failed'
                  ORDER BY ended_at DESC LIMIT :walked) walked GROUP BY 1, 2
            """);

    /** The same seed picks the same pages, so that an estimate does not jitter. */
    private static final String SAMPLE = """
            WITH share AS (
                SELECT least(1, :pages * current_setting('block_size')::float8 / greatest(1, pg_relation_size('cordon.%1$s')))
            )
            SELECT queue, kind, %2$s AS state, round(count(*) / (TABLE share))::bigint AS tasks,
                   round(sum(payload_bytes) / (TABLE share))::bigint AS bytes, (TABLE share) < 1 AS cut,
                   NULL::timestamptz AS due_since
            FROM cordon.%1$s TABLESAMPLE SYSTEM (100 * (TABLE share)) REPEATABLE (0) GROUP BY 1, 2, 3
            """;

    /** The tasks of a queue and kind that a {@link dev.cordon.Workload} counts under the given name. */
    record Group(String queue, String kind, String state) {}

    /** What was found of a group, and for one that is ready, since when its oldest task has been. */
    record Count(Tally tally, Optional<Instant> dueSince) {
        static final Count NONE = new Count(Tally.NONE, Optional.empty());

        Count plus(Count other) {
            return new Count(
                    tally.plus(other.tally),
                    Stream.concat(dueSince.stream(), other.dueSince.stream()).min(Instant::compareTo));
        }

        /** A walk that was cut short still gives a floor. */
        Count refinedBy(Count sample) {
            Tally sampled = sample.tally;
            Tally refined = new Tally(
                    Math.max(tally.tasks(), sampled.tasks()),
                    Math.max(tally.bytes(), sampled.bytes()),
                    sampled.estimated());
            return tally.estimated() ? new Count(refined, dueSince) : this;
        }
    }

    private record Part(String table, String state, String walk) {}

    private TaskCountQuery() {}

    static Map<Group, Count> count(Handle handle) {
        Map<Group, Count> all = new HashMap<>();
        for (Part part : List.of(READY, WAITING, RUNNING, ENDED)) {
            count(handle, part).forEach((group, count) -> all.merge(group, count, Count::plus));
        }
        return all;
    }

    private static Map<Group, Count> count(Handle handle, Part part) {
        Map<Group, Count> counts =
                read(handle.createQuery(part.walk()).bindMap(Map.of("walked", MAX_ROWS, "least", MIN_ROWS_PER_GROUP)));
        if (counts.values().stream().anyMatch(count -> count.tally().estimated())) {
            read(handle.createQuery(SAMPLE.formatted(part.table(), part.state()))
                            .bind("pages", SAMPLED_PAGES))
                    .forEach((group, sampled) -> counts.merge(group, sampled, Count::refinedBy));
        }
        return counts;
    }

    private static Map<Group, Count> read(Query query) {
        query.getConfig(SqlStatements.class).setUnusedBindingAllowed(true);
        return query.reduceResultSet(new HashMap<>(), (counts, row, context) -> {
            counts.put(
                    new Group(row.getString("queue"), row.getString("kind"), row.getString("state")),
                    new Count(
                            new Tally(row.getLong("tasks"), row.getLong("bytes"), row.getBoolean("cut")),
                            Sql.optionalInstant(row, "due_since")));
            return counts;
        });
    }
}
