package dev.cordon.postgres;

import dev.cordon.spi.Dispatch.Leftovers;
import dev.cordon.spi.Dispatch.Scope;
import dev.cordon.spi.Dispatch.Survey;
import java.time.Duration;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;

/** What a worker reads about the work in its scope. Each is one statement, so a task that moves is seen once. */
final class Surveys {
    /** Walks running_by_worker and the interrupted lanes of waiting_by_time, and ready only for kinds on trial. */
    private static final String SURVEY = """
            WITH interrupted AS MATERIALIZED (
                SELECT kind, max(suspicion) FILTER (WHERE lane = 'alone') AS suspicion FROM cordon.waiting
                WHERE lane IN ('ahead', 'alone') AND run_at <= now() AND queue = ANY (:queues::text[]) GROUP BY kind
            )
            SELECT isolating IS NOT NULL AS reserved,
                   ARRAY(SELECT task_id FROM cordon.running WHERE worker_id = :worker) AS held,
                   ARRAY(
                       SELECT k.name FROM cordon.kind k LEFT JOIN interrupted i ON i.kind = k.name
                       WHERE k.name = ANY (:kinds::text[]) AND coalesce(k.held_until <= now(), true) AND CASE
                           WHEN NOT k.on_trial THEN i.suspicion IS NOT NULL
                           ELSE i.kind IS NOT NULL OR EXISTS (
                               SELECT FROM cordon.ready WHERE queue = ANY (:queues::text[]) AND kind = k.name OFFSET 0)
                           END
                       ORDER BY i.suspicion DESC NULLS LAST, k.name) AS to_isolate
            FROM cordon.worker WHERE id = :worker AND death_id IS NULL
            """;

    /** The last test reads all that waits, and is reached only by a worker with nothing else to do. */
    private static final String HAS_WORK = """
            WITH free AS (
                SELECT ARRAY(
                    SELECT name FROM cordon.kind WHERE name = ANY (:kinds::text[]) AND coalesce(held_until <= now(), true)
                ) AS kinds
            )
            SELECT EXISTS (SELECT FROM cordon.running WHERE queue = ANY (:queues::text[]) AND kind = ANY (:kinds::text[]))
                OR EXISTS (SELECT FROM cordon.ready WHERE queue = ANY (:queues::text[]) AND kind = ANY (free.kinds))
                OR EXISTS (
                    SELECT FROM cordon.waiting WHERE queue = ANY (:queues::text[]) AND kind = ANY (free.kinds)
                    AND run_at <= CASE reason
                        WHEN 'retry' THEN 'infinity' WHEN 'delay' THEN now() + :horizon::interval ELSE now() END)
            FROM free
            """;

    private static final String LEFTOVERS = """
            WITH left_over AS (
                SELECT kind, cordon.waiting_state(run_at, reason) AS state FROM cordon.waiting
                WHERE queue = ANY (:queues::text[]) AND kind = ANY (:kinds::text[])
                UNION ALL
                SELECT kind, 'ready' FROM cordon.ready WHERE queue = ANY (:queues::text[]) AND kind = ANY (:kinds::text[])
            ), counted AS (
                SELECT state, kind = ANY (ARRAY(SELECT name FROM cordon.kind WHERE held_until > now())) AS held FROM left_over
            )
            SELECT count(*) FILTER (WHERE state = 'quarantined') AS quarantined,
                   count(*) FILTER (WHERE state <> 'quarantined' AND held) AS held,
                   count(*) FILTER (WHERE state = 'delayed' AND NOT held) AS delayed,
                   (SELECT count(*) FROM cordon.ended e
                    WHERE state = 'failed' AND ended_at >= now() - :within::interval AND (
                        SELECT queue = ANY (:queues::text[]) AND kind = ANY (:kinds::text[])
                        FROM cordon.task WHERE id = e.task_id)) AS failed
            FROM counted
            """;

    private Surveys() {}

    static Survey survey(Handle handle, long worker, Scope scope) {
        return query(handle, SURVEY, scope)
                .bind("worker", worker)
                .map((row, context) -> new Survey(
                        true,
                        Set.copyOf(Sql.list(row, "held", Long[].class)),
                        row.getBoolean("reserved"),
                        Sql.list(row, "to_isolate", String[].class)))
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

    private static Query query(Handle handle, String sql, Scope scope) {
        return handle.createQuery(sql)
                .bindArray("queues", String.class, scope.queues())
                .bindArray("kinds", String.class, scope.kinds());
    }
}
