package dev.cordon.postgres.worker;

import dev.cordon.postgres.connection.WorkerConnection;
import dev.cordon.postgres.jdbc.Sql;
import dev.cordon.postgres.schedule.TickCreator;
import dev.cordon.postgres.schema.VersionChecks;
import dev.cordon.spi.PollStore;
import dev.cordon.spi.PollStore.PollResult;
import dev.cordon.spi.PollStore.RemainingWork;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.task.RunId;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** What a worker reads about the work in its scope. Each is one statement, so a task that moves is seen once. */
public record PostgresPollStore(WorkerConnection line, TickCreator firings) implements PollStore {
    /** Walks the interrupted lanes of waiting_by_time and the heads of two indexes, and ready only for kinds on trial. */
    private static final String POLL = """
            WITH free AS MATERIALIZED (
                SELECT cordon.free_queues(:queues) AS queues
            ), interrupted AS MATERIALIZED (
                SELECT kind, max(suspicion) FILTER (WHERE lane = 'alone') AS suspicion, bool_or(flow > 0) AS keyed FROM cordon.waiting
                WHERE lane IN ('ahead', 'alone') AND NOT parked AND run_at <= now() AND queue = ANY ((TABLE free)::text[])
                GROUP BY kind
            )
            SELECT isolating IS NOT NULL AS reserved,
                   ARRAY(SELECT task_id FROM cordon.cancellation WHERE task_id = ANY (:ids)) AS cancelled,
                   ARRAY(SELECT ARRAY[task_id, claim] FROM cordon.running WHERE :listRuns AND worker_id = :worker) AS runs,
                   EXISTS (SELECT FROM cordon.worker
                           WHERE heartbeat_at NOT BETWEEN now() - heartbeat * 1.2 AND now() + heartbeat OR death_id + 0 IS NOT NULL) AS any_silent,
                   CASE WHEN EXISTS (SELECT FROM cordon.unsettled) THEN 0 ELSE
                   (SELECT extract(epoch FROM min(run_at) - now()) FROM unnest(ARRAY['backlog', 'ahead']) AS lanes (lane), LATERAL (
                        SELECT run_at FROM cordon.waiting
                        WHERE lane = lanes.lane AND NOT parked
                          AND run_at > CASE lanes.lane WHEN 'backlog' THEN '-infinity' ELSE now() END
                        ORDER BY run_at LIMIT 1) next) END AS next_due,
                   (%s) AS next_firing,
                   ARRAY(
                       SELECT k.name FROM cordon.free_kind k LEFT JOIN interrupted i ON i.kind = k.name
                       WHERE k.name = ANY (:kinds::text[]) AND CASE
                           WHEN NOT k.on_trial THEN i.suspicion IS NOT NULL
                           ELSE i.kind IS NOT NULL OR EXISTS (
                               SELECT FROM cordon.ready WHERE cordon.digest(queue, kind) = ANY (ARRAY(
                                   SELECT cordon.digest(served, k.name) FROM free, unnest(free.queues) served)) OFFSET 0)
                           END
                       ORDER BY i.suspicion DESC NULLS LAST, k.name) AS to_isolate,
                   ARRAY(
                       SELECT k.name FROM cordon.free_kind k WHERE k.name = ANY (:kinds::text[]) AND (k.limited
                           OR EXISTS (SELECT FROM interrupted i WHERE i.kind = k.name AND keyed)
                           OR EXISTS (SELECT FROM cordon.ready WHERE flow > 0 AND cordon.digest(queue, kind) = ANY (ARRAY(
                               SELECT cordon.digest(served, k.name) FROM free, unnest(free.queues) served)) OFFSET 0))
                       ORDER BY k.name) AS gated,
                   EXISTS (SELECT FROM cordon.tally WHERE batch_id > 0) OR EXISTS (
                       SELECT FROM cordon.batch WHERE ended_at IS NULL AND total = succeeded + failed + cancelled) AS batches,
                %s
            FROM cordon.worker WHERE id = :worker AND death_id IS NULL
            """.formatted(TickCreator.NEXT_DUE, VersionChecks.USABLE_FROM);

    private static final String FREE = """
            WITH free AS MATERIALIZED (
                SELECT cordon.free_queues(:queues) AS queues,
                       ARRAY(SELECT name FROM cordon.free_kind WHERE name = ANY (:kinds::text[])) AS kinds
            )
            """;

    /** A batch that is due to end is work too. The last test reads all that waits, and is reached only by an idle worker. */
    private static final String HAS_WORK = FREE + """
            SELECT EXISTS (SELECT FROM cordon.running WHERE queue = ANY (:queues::text[]) AND kind = ANY (:kinds::text[]))
                OR EXISTS (SELECT FROM unnest(free.queues) q, cordon.kind k, cordon.heads(cordon.digest(q, k.name), -1, k.names, k.key_order)
                           WHERE k.name = ANY (free.kinds) AND NOT behind)
                OR coalesce((%s) <= 0, false) OR EXISTS (SELECT FROM cordon.unsettled)
                OR EXISTS (SELECT FROM cordon.batch WHERE ended_at IS NULL AND total = succeeded + failed + cancelled
                           AND NOT EXISTS (SELECT FROM cordon.tally WHERE batch_id = id))
                OR EXISTS (
                    SELECT FROM cordon.tally GROUP BY batch_id HAVING -sum(total - succeeded - failed - cancelled) = (
                        SELECT b.total - b.succeeded - b.failed - b.cancelled FROM cordon.batch b WHERE id = batch_id AND ended_at IS NULL))
                OR EXISTS (
                    SELECT FROM cordon.waiting WHERE queue = ANY (free.queues) AND kind = ANY (free.kinds) AND NOT parked
                    AND run_at <= CASE reason
                        WHEN 'retry' THEN 'infinity' WHEN 'delay' THEN now() + :horizon::interval ELSE now() END
                    AND CASE WHEN lane = 'backlog' OR flow = 0 THEN true ELSE NOT EXISTS (
                        SELECT FROM cordon.kind k WHERE k.name = kind AND key_order <> 'any'
                        AND cordon.is_behind(task_id, flow, waiting.queue, names, names, key_order)) END)
            FROM free
            """.formatted(TickCreator.NEXT_DUE);

    private static final String REMAINING_WORK = FREE + """
            , left_over AS (
                SELECT queue, kind, run_at > now() AND reason = 'quarantine' AS quarantined, run_at > now() OR parked AS delayed,
                       false AS ordered
                FROM cordon.waiting WHERE queue = ANY (:queues::text[]) AND kind = ANY (:kinds::text[])
                UNION ALL
                SELECT queue, kind, false, false, flow > 0 AND kind = ANY (ARRAY(SELECT name FROM cordon.kind WHERE key_order <> 'any'))
                FROM cordon.ready WHERE cordon.digest(queue, kind) = ANY (ARRAY(
                    SELECT cordon.digest(q, k) FROM unnest(:queues::text[]) q, unnest(:kinds::text[]) k))
            ), counted AS (
                SELECT quarantined, delayed, ordered OR queue <> ALL (free.queues) OR kind <> ALL (free.kinds) AS held FROM left_over, free
            )
            SELECT count(*) FILTER (WHERE quarantined) AS quarantined,
                   count(*) FILTER (WHERE NOT quarantined AND held) AS held,
                   count(*) FILTER (WHERE NOT quarantined AND NOT held AND delayed) AS delayed,
                   (SELECT count(*) FROM cordon.ended e
                    WHERE state = 'failed' AND ended_at >= now() - :within::interval AND kind = ANY (:kinds::text[])
                      AND (SELECT queue FROM cordon.task WHERE id = e.task_id) = ANY (:queues::text[])) AS failed
            FROM counted
            """;

    @Override
    public PollResult poll(long worker, Scope scope, Collection<Long> taskIds, boolean listRuns) {
        return line.statement(handle -> firings.query(handle, POLL, scope)
                .bind("worker", worker)
                .bind("listRuns", listRuns)
                .bindArray("ids", Long.class, taskIds)
                .map(PostgresPollStore::poll)
                .findOne()
                .orElse(PollResult.DEAD));
    }

    @Override
    public Optional<RemainingWork> remainingWork(
            Scope scope, Duration failedWithin, @Nullable Duration unlessWorkWithin) {
        return unlessWorkWithin != null && line.statement(handle -> hasWork(handle, scope, unlessWorkWithin))
                ? Optional.empty()
                : Optional.of(line.statement(handle -> remainingWork(handle, scope, failedWithin)));
    }

    private static PollResult poll(ResultSet row, StatementContext context) throws SQLException {
        VersionChecks.requireUsable(row);
        return new PollResult(
                true,
                Set.copyOf(Sql.list(row, "cancelled", Long[].class)),
                Stream.of(Sql.array(row, "runs", Object[].class))
                        .map(Long[].class::cast)
                        .map(run -> new RunId(run[0], run[1]))
                        .collect(Collectors.toSet()),
                row.getBoolean("reserved"),
                Sql.list(row, "to_isolate", String[].class),
                Sql.list(row, "gated", String[].class),
                row.getBoolean("batches"),
                row.getBoolean("any_silent"),
                Sql.optionalSeconds(row, "next_due"),
                Sql.optionalSeconds(row, "next_firing"));
    }

    private boolean hasWork(Handle handle, Scope scope, Duration horizon) {
        return firings.query(handle, HAS_WORK, scope)
                .bind("horizon", horizon)
                .mapTo(boolean.class)
                .one();
    }

    private static RemainingWork remainingWork(Handle handle, Scope scope, Duration failedWithin) {
        return Sql.query(handle, REMAINING_WORK, scope)
                .bind("within", failedWithin)
                .map((row, context) -> new RemainingWork(
                        row.getLong("failed"), row.getLong("quarantined"), row.getLong("held"), row.getLong("delayed")))
                .one();
    }
}
