package dev.cordon.postgres;

import dev.cordon.spi.Dispatch.Leftovers;
import dev.cordon.spi.Dispatch.Scope;
import dev.cordon.spi.Dispatch.Survey;
import java.time.Duration;
import java.util.Collection;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;

/** What a worker reads about the work in its scope. Each is one statement, so a task that moves is seen once. */
final class Surveys {
    /** Walks the interrupted lanes of waiting_by_time and the heads of two indexes, and ready only for kinds on trial. */
    private static final String SURVEY = """
            WITH free AS MATERIALIZED (
                SELECT cordon.free_queues(:queues) AS queues
            ), interrupted AS MATERIALIZED (
                SELECT kind, max(suspicion) FILTER (WHERE lane = 'alone') AS suspicion FROM cordon.waiting
                WHERE lane IN ('ahead', 'alone') AND NOT parked AND run_at <= now() AND queue = ANY ((TABLE free)::text[])
                GROUP BY kind
            )
            SELECT isolating IS NOT NULL AS reserved,
                   ARRAY(SELECT task_id FROM cordon.running WHERE task_id = ANY (:ids) AND cancelled) AS cancelled,
                   EXISTS (SELECT FROM cordon.worker WHERE heartbeat_at < now() - heartbeat * 1.2 OR death_id + 0 IS NOT NULL) AS any_silent,
                   (SELECT extract(epoch FROM min(run_at) - now()) FROM unnest(ARRAY['backlog', 'ahead']) AS lanes (lane), LATERAL (
                        SELECT run_at FROM cordon.waiting
                        WHERE lane = lanes.lane AND NOT parked
                          AND run_at > CASE lanes.lane WHEN 'backlog' THEN '-infinity' ELSE now() END
                        ORDER BY run_at LIMIT 1) next) AS next_due,
                   (SELECT extract(epoch FROM min(due_at) - now())
                    FROM cordon.free_kind k, unnest((TABLE free)::text[]) AS q (queue), LATERAL (
                        SELECT due_at FROM cordon.schedule WHERE kind = k.name AND queue = q.queue AND due_at IS NOT NULL
                        ORDER BY due_at LIMIT 1) next
                    WHERE k.name = ANY (:kinds::text[])) AS next_firing,
                   ARRAY(
                       SELECT k.name FROM cordon.free_kind k LEFT JOIN interrupted i ON i.kind = k.name
                       WHERE k.name = ANY (:kinds::text[]) AND CASE
                           WHEN NOT k.on_trial THEN i.suspicion IS NOT NULL
                           ELSE i.kind IS NOT NULL OR EXISTS (
                               SELECT FROM cordon.ready WHERE cordon.digest(queue, kind) = ANY (ARRAY(
                                   SELECT cordon.digest(served, k.name) FROM free, unnest(free.queues) served)) OFFSET 0)
                           END
                       ORDER BY i.suspicion DESC NULLS LAST, k.name) AS to_isolate
            FROM cordon.worker WHERE id = :worker AND death_id IS NULL
            """;

    private static final String FREE = """
            WITH free AS MATERIALIZED (
                SELECT cordon.free_queues(:queues) AS queues,
                       ARRAY(SELECT name FROM cordon.free_kind WHERE name = ANY (:kinds::text[])) AS kinds
            )
            """;

    /** The last test reads all that waits, and is reached only by a worker with nothing else to do. */
    private static final String HAS_WORK = FREE + """
            SELECT EXISTS (SELECT FROM cordon.running WHERE queue = ANY (:queues::text[]) AND kind = ANY (:kinds::text[]))
                OR EXISTS (SELECT FROM cordon.ready WHERE cordon.digest(queue, kind) = ANY (ARRAY(
                    SELECT cordon.digest(q, k) FROM unnest(free.queues) q, unnest(free.kinds) k)))
                OR EXISTS (SELECT FROM cordon.schedule WHERE queue = ANY (free.queues) AND kind = ANY (free.kinds) AND due_at <= now())
                OR EXISTS (
                    SELECT FROM cordon.waiting WHERE queue = ANY (free.queues) AND kind = ANY (free.kinds) AND NOT parked
                    AND run_at <= CASE reason
                        WHEN 'retry' THEN 'infinity' WHEN 'delay' THEN now() + :horizon::interval ELSE now() END)
            FROM free
            """;

    private static final String LEFTOVERS = FREE + """
            , left_over AS (
                SELECT queue, kind, run_at > now() AND reason = 'quarantine' AS quarantined, run_at > now() OR parked AS delayed
                FROM cordon.waiting WHERE queue = ANY (:queues::text[]) AND kind = ANY (:kinds::text[])
                UNION ALL
                SELECT queue, kind, false, false FROM cordon.ready WHERE cordon.digest(queue, kind) = ANY (ARRAY(
                    SELECT cordon.digest(q, k) FROM unnest(:queues::text[]) q, unnest(:kinds::text[]) k))
            ), counted AS (
                SELECT quarantined, delayed, queue <> ALL (free.queues) OR kind <> ALL (free.kinds) AS held FROM left_over, free
            )
            SELECT count(*) FILTER (WHERE quarantined) AS quarantined,
                   count(*) FILTER (WHERE NOT quarantined AND held) AS held,
                   count(*) FILTER (WHERE NOT quarantined AND NOT held AND delayed) AS delayed,
                   (SELECT count(*) FROM cordon.ended e
                    WHERE state = 'failed' AND ended_at >= now() - :within::interval AND kind = ANY (:kinds::text[])
                      AND (SELECT queue FROM cordon.task WHERE id = e.task_id) = ANY (:queues::text[])) AS failed
            FROM counted
            """;

    private Surveys() {}

    static Survey survey(Handle handle, long worker, Scope scope, Collection<Long> taskIds) {
        return query(handle, SURVEY, scope)
                .bind("worker", worker)
                .bindArray("ids", Long.class, taskIds)
                .map((row, context) -> new Survey(
                        true,
                        Set.copyOf(Sql.list(row, "cancelled", Long[].class)),
                        row.getBoolean("reserved"),
                        Sql.list(row, "to_isolate", String[].class),
                        row.getBoolean("any_silent"),
                        Sql.optionalSeconds(row, "next_due"),
                        Sql.optionalSeconds(row, "next_firing")))
                .findOne()
                .orElse(Survey.DEAD);
    }

    static boolean hasWork(Handle handle, Scope scope, Duration horizon) {
        return query(handle, HAS_WORK, scope)
                .bind("horizon", horizon)
                .mapTo(boolean.class)
                .one();
    }

    static Leftovers leftovers(Handle handle, Scope scope, Duration failedWithin) {
        return query(handle, LEFTOVERS, scope)
                .bind("within", failedWithin)
                .map((row, context) -> new Leftovers(
                        row.getLong("failed"), row.getLong("quarantined"), row.getLong("held"), row.getLong("delayed")))
                .one();
    }

    static Query query(Handle handle, String sql, Scope scope) {
        return handle.createQuery(sql)
                .bindArray("queues", String.class, scope.queues())
                .bindArray("kinds", String.class, scope.kinds());
    }
}
