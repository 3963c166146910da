package dev.cordon.postgres.worker;

import dev.cordon.postgres.connection.WorkerConnection;
import dev.cordon.postgres.jdbc.RecordMapper;
import dev.cordon.postgres.jdbc.SqlValues;
import dev.cordon.postgres.schedule.TickCreator;
import dev.cordon.postgres.schema.VersionChecks;
import dev.cordon.spi.PollStore;
import dev.cordon.spi.PollStore.PollResult;
import dev.cordon.spi.PollStore.RemainingWork;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.task.RunId;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jspecify.annotations.Nullable;

/** Answers a worker's polls. Each answer comes from one statement, so a task that changes state is seen once. */
public record PostgresPollStore(WorkerConnection connection, TickCreator ticks, BooleanSupplier slowPromotions)
        implements PollStore {
    /** Walks the interrupted lanes of waiting_by_time and the heads of two indexes, and ready only for kinds on trial. */
    private static final String POLL = """
            WITH free AS MATERIALIZED (
                SELECT cordon.free_queues(:queues) AS queues
            ), interrupted AS MATERIALIZED (
                SELECT kind, max(suspicion) FILTER (WHERE lane = 'alone') AS suspicion FROM cordon.waiting
                WHERE lane IN ('ahead', 'alone') AND NOT parked AND run_at <= now() AND queue = ANY ((TABLE free)::text[])
                GROUP BY kind
            )
            SELECT true AS alive, isolating IS NOT NULL AS reserved,
                   ARRAY(SELECT task_id FROM cordon.cancellation WHERE task_id = ANY (:ids)) AS cancelled,
                   ARRAY(SELECT ARRAY[task_id, claim] FROM cordon.running WHERE :listRuns AND worker_id = :worker) AS runs,
                   EXISTS (SELECT FROM cordon.worker
                           WHERE heartbeat_at NOT BETWEEN now() - heartbeat * 1.2 AND now() + heartbeat OR death_id + 0 IS NOT NULL) AS any_worker_may_be_dead,
                   CASE WHEN :slowPromotions OR EXISTS (SELECT FROM cordon.unsettled) THEN 0 ELSE
                   (SELECT extract(epoch FROM min(run_at) - now()) FROM unnest(ARRAY['backlog', 'ahead']) AS lanes (lane), LATERAL (
                        SELECT run_at FROM cordon.waiting
                        WHERE lane = lanes.lane AND NOT parked
                          AND run_at > CASE lanes.lane WHEN 'backlog' THEN '-infinity' ELSE now() END
                        ORDER BY run_at LIMIT 1) next) END AS next_due,
                   (SELECT seconds FROM cordon.next_firing(:queues::text[], :kinds::text[], :unreadable::text[])) AS next_firing,
                   ARRAY(
                       SELECT k.name FROM cordon.free_kind k LEFT JOIN interrupted i ON i.kind = k.name
                       WHERE k.name = ANY (:kinds::text[]) AND CASE
                           WHEN NOT k.on_trial THEN i.suspicion IS NOT NULL
                           ELSE i.kind IS NOT NULL OR EXISTS (
                               SELECT FROM cordon.ready WHERE cordon.digest(queue, kind) = ANY (ARRAY(
                                   SELECT cordon.digest(served, k.name) FROM free, unnest(free.queues) served)) OFFSET 0)
                           END
                       ORDER BY i.suspicion DESC NULLS LAST, k.name) AS to_isolate,
                   EXISTS (SELECT FROM cordon.tally WHERE batch_id > 0) OR EXISTS (
                       SELECT FROM cordon.batch WHERE ended_at IS NULL AND total = succeeded + failed + cancelled) AS batches_to_end,
                   (SELECT max(usable_from) FROM cordon.schema_version) AS usable_from
            FROM cordon.worker WHERE id = :worker AND death_id IS NULL
            """;

    /**
     * A batch that is due to end counts as work. The last condition scans all waiting tasks, and only an idle worker
     * reaches it.
     */
    private static final String HAS_WORK = """
            WITH free AS MATERIALIZED (
                SELECT cordon.free_queues(:queues) AS queues,
                       ARRAY(SELECT name FROM cordon.free_kind WHERE name = ANY (:kinds::text[])) AS kinds
            ), held AS MATERIALIZED (
                SELECT kind, flow FROM cordon.held_flow WHERE until > now() + :horizon::interval
            )
            SELECT EXISTS (SELECT FROM cordon.running WHERE queue = ANY (:queues::text[]) AND kind = ANY (:kinds::text[]))
                OR EXISTS (SELECT FROM unnest(free.queues) q, cordon.kind k, cordon.heads(cordon.digest(q, k.name), -1, k.names, k.key_order)
                           WHERE k.name = ANY (free.kinds) AND NOT behind AND ((head).kind, (head).flow) NOT IN (TABLE held))
                OR EXISTS (SELECT FROM cordon.next_firing(:queues::text[], :kinds::text[], :unreadable::text[]) WHERE seconds <= 0)
                OR EXISTS (SELECT FROM cordon.unsettled)
                OR EXISTS (SELECT FROM cordon.batch WHERE ended_at IS NULL AND total = succeeded + failed + cancelled
                           AND NOT EXISTS (SELECT FROM cordon.tally WHERE batch_id = id))
                OR EXISTS (
                    SELECT FROM cordon.tally GROUP BY batch_id HAVING -sum(total - succeeded - failed - cancelled) = (
                        SELECT b.total - b.succeeded - b.failed - b.cancelled FROM cordon.batch b WHERE id = batch_id AND ended_at IS NULL))
                OR EXISTS (
                    SELECT FROM cordon.waiting WHERE queue = ANY (free.queues) AND kind = ANY (free.kinds) AND NOT parked
                    AND run_at <= CASE reason
                        WHEN 'retry' THEN 'infinity' WHEN 'quarantine' THEN now() ELSE now() + :horizon::interval END
                    AND (kind, flow) NOT IN (TABLE held)
                    AND CASE WHEN lane = 'backlog' OR flow = 0 THEN true ELSE NOT EXISTS (
                        SELECT FROM cordon.kind k WHERE k.name = kind AND key_order <> 'any'
                        AND cordon.is_behind(task_id, flow, waiting.queue, names, names, key_order)) END)
            FROM free
            """;

    private static final String REMAINING_WORK = """
            WITH free AS MATERIALIZED (
                SELECT cordon.free_queues(:queues) AS queues,
                       ARRAY(SELECT name FROM cordon.free_kind WHERE name = ANY (:kinds::text[])) AS kinds
            ), remaining AS (
                SELECT queue, kind, flow, cordon.waiting_state(run_at, reason, parked) AS state, false AS ordered
                FROM cordon.waiting WHERE queue = ANY (:queues::text[]) AND kind = ANY (:kinds::text[])
                UNION ALL
                SELECT queue, kind, flow, 'ready', flow > 0 AND kind = ANY (ARRAY(SELECT name FROM cordon.kind WHERE key_order <> 'any'))
                FROM cordon.ready WHERE cordon.digest(queue, kind) = ANY (ARRAY(
                    SELECT cordon.digest(q, k) FROM unnest(:queues::text[]) q, unnest(:kinds::text[]) k))
            ), counted AS (
                SELECT CASE WHEN held AND state = 'ready' THEN 'delayed' ELSE state END AS state,
                       ordered AND NOT held OR queue <> ALL (free.queues) OR kind <> ALL (free.kinds) AS blocked
                FROM (SELECT *, (kind, flow) IN (SELECT kind, flow FROM cordon.held_flow) AS held FROM remaining) task, free
            )
            SELECT count(*) FILTER (WHERE state = 'quarantined') AS quarantined,
                   count(*) FILTER (WHERE state <> 'quarantined' AND blocked) AS blocked,
                   count(*) FILTER (WHERE state = 'delayed' AND NOT blocked) AS delayed,
                   (SELECT count(*) FROM cordon.ended e
                    WHERE state = 'failed' AND ended_at >= now() - :within::interval AND kind = ANY (:kinds::text[])
                      AND (SELECT queue FROM cordon.task WHERE id = e.task_id) = ANY (:queues::text[])) AS failed
            FROM counted
            """;

    private static final RowMapper<PollResult> POLL_RESULT = RecordMapper.of(PollResult.class)
            .with(
                    "runs",
                    (row, context) -> Stream.of(SqlValues.array(row, "runs", Object[].class))
                            .map(Long[].class::cast)
                            .map(run -> new RunId(run[0], run[1]))
                            .collect(Collectors.toSet()));

    @Override
    public PollResult poll(long worker, Scope scope, Collection<Long> taskIds, boolean listRuns) {
        return connection.call(handle -> ticks.query(handle, POLL, scope)
                .bind("worker", worker)
                .bind("listRuns", listRuns)
                .bind("slowPromotions", slowPromotions.getAsBoolean())
                .bindArray("ids", Long.class, taskIds)
                .map((row, context) -> {
                    VersionChecks.requireUsable(row);
                    return POLL_RESULT.map(row, context);
                })
                .findOne()
                .orElse(PollResult.DEAD));
    }

    @Override
    public Optional<RemainingWork> remainingWork(
            Scope scope, Duration failedWithin, @Nullable Duration unlessWorkWithin) {
        return unlessWorkWithin != null && connection.call(handle -> hasWork(handle, scope, unlessWorkWithin))
                ? Optional.empty()
                : Optional.of(connection.call(handle -> remainingWork(handle, scope, failedWithin)));
    }

    private boolean hasWork(Handle handle, Scope scope, Duration horizon) {
        return ticks.query(handle, HAS_WORK, scope)
                .bind("horizon", horizon)
                .mapTo(boolean.class)
                .one();
    }

    private static RemainingWork remainingWork(Handle handle, Scope scope, Duration failedWithin) {
        return handle.createQuery(REMAINING_WORK)
                .bindMethods(scope)
                .bind("within", failedWithin)
                .mapTo(RemainingWork.class)
                .one();
    }
}
