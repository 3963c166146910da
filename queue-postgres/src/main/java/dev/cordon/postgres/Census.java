package dev.cordon.postgres;

import dev.cordon.Tally;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.SqlStatements;

/**
 * Counts tasks at a cost that does not grow with their number. Each table is walked by an index, up to a limit. Whatever
 * the limit cuts short is estimated from a sample of the table's pages, so a small group stays exact beside a huge one.
 */
final class Census {
    /** The rows that one walk may read. Groups that are walked one by one share it. */
    private static final int WALKED = 50_000;

    private static final int WALKED_AT_LEAST = 200;
    private static final int SAMPLED_PAGES = 2000;

    /** Skips through ready_in_line from one queue and kind to the next. */
    static final String READY_LINES = """
            WITH RECURSIVE line AS (
                (SELECT cordon.digest(queue, kind) AS digest, queue, kind FROM cordon.ready ORDER BY 1 LIMIT 1)
                UNION ALL
                SELECT next.* FROM line, LATERAL (
                    SELECT cordon.digest(queue, kind), queue, kind FROM cordon.ready
                    WHERE cordon.digest(queue, kind) > line.digest ORDER BY 1 LIMIT 1) next
            )
            """;

    private static final String SHARE =
            ", share AS (SELECT greatest(:walked / greatest(count(*), 1), :least) AS rows FROM line) ";

    private static final Part READY = new Part("ready", "'ready'", READY_LINES + SHARE + """
            SELECT line.queue, line.kind, 'ready' AS state, tasks, bytes, tasks >= (TABLE share) AS cut FROM line, LATERAL (
                SELECT count(*) AS tasks, sum(payload_bytes) AS bytes FROM (
                    SELECT payload_bytes FROM cordon.ready WHERE cordon.digest(queue, kind) = line.digest
                    ORDER BY 0 - priority, xid LIMIT (TABLE share)) walked) counted
            """);

    private static final String WAITING_STATE = """
            CASE WHEN run_at > now() AND reason = 'quarantine' THEN 'quarantined'
                 WHEN run_at > now() OR parked THEN 'delayed' ELSE 'ready' END""";

    /** Walks waiting_by_time from its start, so what is due comes first, and waiting_aside. */
    private static final Part WAITING = new Part("waiting", WAITING_STATE, """
            WITH in_turn AS MATERIALIZED (
                SELECT walked.* FROM unnest(ARRAY['backlog', 'ahead', 'alone']) AS lanes (lane), LATERAL (
                    SELECT queue, kind, payload_bytes, run_at, reason, parked FROM cordon.waiting
                    WHERE lane = lanes.lane AND NOT parked ORDER BY run_at LIMIT :walked) walked
            ), aside AS MATERIALIZED (
                SELECT queue, kind, payload_bytes, run_at, reason, parked FROM cordon.waiting
                WHERE reason = 'quarantine' OR parked ORDER BY run_at DESC LIMIT :walked
            ), counted AS (
                SELECT queue, kind, %s AS state, count(*) AS tasks, sum(payload_bytes) AS bytes
                FROM (SELECT * FROM in_turn WHERE reason <> 'quarantine' UNION ALL TABLE aside) walked GROUP BY 1, 2, 3
            )
            SELECT *, (SELECT count(*) >= :walked FROM aside) OR CASE state
                WHEN 'ready' THEN (SELECT count(*) >= :walked FROM in_turn WHERE run_at <= now())
                WHEN 'delayed' THEN (SELECT count(*) >= :walked FROM in_turn) ELSE false END AS cut
            FROM counted
            """.formatted(WAITING_STATE));

    /** It is never larger than what the workers hold. */
    private static final Part RUNNING = new Part("running", "'running'", """
            SELECT queue, kind, 'running' AS state, count(*) AS tasks, sum(payload_bytes) AS bytes, false AS cut
            FROM (SELECT * FROM cordon.running ORDER BY task_id) walked GROUP BY 1, 2
            """);

    /** Skips through ended_by_age from one kind to the next, and walks ended_in_failure. Both go newest first. */
    private static final Part ENDED =
            new Part("ended", "CASE state WHEN 'failed' THEN 'failed' ELSE 'history' END", """
            WITH RECURSIVE line AS (
                (SELECT cordon.digest('', kind) AS digest FROM cordon.ended WHERE state <> 'failed' ORDER BY 1 DESC LIMIT 1)
                UNION ALL
                SELECT next.* FROM line, LATERAL (
                    SELECT cordon.digest('', kind) FROM cordon.ended
                    WHERE state <> 'failed' AND cordon.digest('', kind) < line.digest ORDER BY 1 DESC LIMIT 1) next
            )
            """ + SHARE + """
            SELECT counted.* FROM line, LATERAL (
                SELECT queue, kind, 'history' AS state, count(*) AS tasks, sum(payload_bytes) AS bytes,
                       sum(count(*)) OVER () >= (TABLE share) AS cut
                FROM (SELECT queue, kind, payload_bytes FROM cordon.ended
                      WHERE state <> 'failed' AND cordon.digest('', kind) = line.digest
                      ORDER BY aged_from DESC LIMIT (TABLE share)) walked GROUP BY 1, 2) counted
            UNION ALL
            SELECT queue, kind, 'failed', count(*), sum(payload_bytes), sum(count(*)) OVER () >= :walked
            FROM (SELECT queue, kind, payload_bytes FROM cordon.ended WHERE state = 'failed'
                  ORDER BY ended_at DESC LIMIT :walked) walked GROUP BY 1, 2
            """);

    /** The same seed picks the same pages, so that an estimate does not jitter. */
    private static final String SAMPLE = """
            WITH share AS (
                SELECT least(1, :pages * current_setting('block_size')::float8 / greatest(1, pg_relation_size('cordon.%1$s')))
            )
            SELECT queue, kind, %2$s AS state, round(count(*) / (TABLE share))::bigint AS tasks,
                   round(sum(payload_bytes) / (TABLE share))::bigint AS bytes, (TABLE share) < 1 AS cut
            FROM cordon.%1$s TABLESAMPLE SYSTEM (100 * (TABLE share)) REPEATABLE (0) GROUP BY 1, 2, 3
            """;

    /** The tasks of a queue and kind that a {@link dev.cordon.Workload} counts under the given name. */
    record Group(String queue, String kind, String state) {}

    private record Part(String table, String state, String walk) {}

    private Census() {}

    static Map<Group, Tally> take(Handle handle) {
        Map<Group, Tally> all = new HashMap<>();
        for (Part part : List.of(READY, WAITING, RUNNING, ENDED)) {
            count(handle, part).forEach((group, tally) -> all.merge(group, tally, Tally::plus));
        }
        return all;
    }

    private static Map<Group, Tally> count(Handle handle, Part part) {
        Map<Group, Tally> tallies =
                read(handle.createQuery(part.walk()).bindMap(Map.of("walked", WALKED, "least", WALKED_AT_LEAST)));
        if (tallies.values().stream().anyMatch(Tally::estimated)) {
            read(handle.createQuery(SAMPLE.formatted(part.table(), part.state()))
                            .bind("pages", SAMPLED_PAGES))
                    .forEach((group, sampled) -> tallies.merge(group, sampled, Census::better));
        }
        return tallies;
    }

    /** A walk that was cut short still gives a floor. */
    private static Tally better(Tally walked, Tally sampled) {
        return walked.estimated()
                ? new Tally(
                        Math.max(walked.tasks(), sampled.tasks()),
                        Math.max(walked.bytes(), sampled.bytes()),
                        sampled.estimated())
                : walked;
    }

    private static Map<Group, Tally> read(Query query) {
        query.getConfig(SqlStatements.class).setUnusedBindingAllowed(true);
        return query.reduceResultSet(new HashMap<>(), (tallies, row, context) -> {
            tallies.put(
                    new Group(row.getString("queue"), row.getString("kind"), row.getString("state")),
                    new Tally(row.getLong("tasks"), row.getLong("bytes"), row.getBoolean("cut")));
            return tallies;
        });
    }
}
