package dev.cordon.postgres;

import dev.cordon.spi.Dispatch;
import dev.cordon.spi.Entry;
import dev.cordon.spi.Move;
import dev.cordon.spi.Note;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

record PostgresDispatch(Line line, Mover mover) implements Dispatch {
    private static final int PROMOTED_AT_ONCE = 1000;

    /**
     * Walks waiting_by_time and, for each queue and kind, ready_in_line, skipping locked rows. The share lock on the
     * worker keeps an inquest out until the claim has committed; an empty claim takes none, and so writes nothing.
     */
    private static final String CLAIM = """
            WITH open_kind AS MATERIALIZED (
                SELECT name FROM cordon.kind WHERE name = ANY (:kinds::text[]) AND NOT on_trial
            ), picked AS MATERIALIZED (
                SELECT candidate.task_id, candidate.ahead, candidate.place
                FROM unnest(:queues::text[], :slots::integer[], :bytes::bigint[]) AS demand (queue, slots, bytes),
                LATERAL (
                    SELECT task_id, ahead, row_number() OVER line AS place, sum(payload_bytes) OVER line AS total
                    FROM (
                        SELECT * FROM (
                            SELECT task_id, true AS ahead, 0 AS priority, run_at, payload_bytes FROM cordon.waiting
                            WHERE lane = 'ahead' AND run_at <= now()
                              AND queue = demand.queue AND kind = ANY (ARRAY(TABLE open_kind))
                            ORDER BY run_at LIMIT demand.slots FOR UPDATE SKIP LOCKED
                        ) interrupted
                        UNION ALL
                        SELECT backlog.* FROM open_kind, LATERAL (
                            SELECT task_id, false, priority, run_at, payload_bytes FROM cordon.ready
                            WHERE queue = demand.queue AND kind = open_kind.name
                            ORDER BY priority DESC, run_at, task_id + 0 LIMIT demand.slots FOR UPDATE SKIP LOCKED
                        ) backlog
                    ) head
                    WINDOW line AS (ORDER BY ahead DESC, priority DESC, run_at, task_id)
                ) candidate
                WHERE candidate.place <= demand.slots AND (candidate.place = 1 OR candidate.total <= demand.bytes)
            ), alive AS (
                SELECT FROM cordon.worker WHERE id = :worker AND death_id IS NULL AND EXISTS (TABLE picked) FOR KEY SHARE
            ), from_waiting AS (
                DELETE FROM cordon.waiting
                WHERE task_id = ANY (ARRAY(SELECT task_id FROM picked WHERE ahead)) AND EXISTS (TABLE alive)
                RETURNING task_id, run_at, payload_bytes, attempts, interruptions, lane, queue, kind, trouble, 0 AS priority
            ), from_ready AS (
                DELETE FROM cordon.ready
                WHERE task_id = ANY (ARRAY(SELECT task_id FROM picked WHERE NOT ahead)) AND EXISTS (TABLE alive)
                RETURNING task_id, run_at, payload_bytes, attempts, 0, 'backlog', queue, kind, trouble, priority
            ), taken AS (
                TABLE from_waiting UNION ALL TABLE from_ready
            ), held AS (
                INSERT INTO cordon.running
                    (worker_id, task_id, run_at, payload_bytes, attempts, interruptions, lane, queue, kind, trouble)
                SELECT :worker, task_id, run_at, payload_bytes, attempts, interruptions, lane, queue, kind, trouble FROM taken
            )
            SELECT *, 'running' AS state, extract(epoch FROM run_at - now()) AS due_in FROM taken
            ORDER BY lane = 'backlog', priority DESC, run_at, task_id
            """;

    /** By primary key throughout. Deleting the running row is the fence; a kind is written only if it has deaths. */
    private static final String SUCCEED = """
            WITH done AS (
                DELETE FROM cordon.running
                WHERE task_id = ANY (:ids) AND worker_id + 0 = :worker
                  AND EXISTS (SELECT FROM cordon.worker WHERE id = :worker AND death_id IS NULL)
                RETURNING task_id, run_at, attempts, kind
            ), kept AS (
                INSERT INTO cordon.ended (task_id, run_at, attempts, interruptions, state)
                SELECT task_id, run_at, least(attempts, 2147483646) + 1, 0, 'succeeded' FROM done
            ), freed AS (
                DELETE FROM cordon.task_key WHERE task_id = ANY (ARRAY(SELECT task_id FROM done))
            ), acquitted AS (
                UPDATE cordon.kind SET deaths = 0, fresh_deaths = 0, holds = 0, on_trial = false, held_until = NULL
                WHERE name = ANY (ARRAY(
                    SELECT name FROM cordon.kind WHERE name = ANY (ARRAY(SELECT DISTINCT kind FROM done)) AND deaths > 0
                    ORDER BY name FOR UPDATE))
            )
            SELECT count(*) FROM done
            """;

    /** Walks waiting_by_time, skipping locked rows. A full batch means that more is due now. */
    private static final String PROMOTE = """
            WITH due AS (
                DELETE FROM cordon.waiting WHERE task_id = ANY (ARRAY(
                    SELECT task_id FROM cordon.waiting WHERE lane = 'backlog' AND run_at <= now()
                    ORDER BY run_at LIMIT :limit FOR UPDATE SKIP LOCKED))
                RETURNING task_id, run_at, payload_bytes, attempts, priority, queue, kind, trouble
            ), promoted AS (
                INSERT INTO cordon.ready (task_id, run_at, payload_bytes, attempts, priority, queue, kind, trouble) TABLE due
            )
            SELECT count(*), CASE WHEN count(*) > 0 AND :wake THEN cordon.wake() END,
                   CASE WHEN count(*) = :limit THEN 0 ELSE extract(epoch FROM (
                       SELECT min(next.run_at) FROM unnest(ARRAY['backlog', 'ahead', 'alone']) AS lanes (lane), LATERAL (
                           SELECT run_at FROM cordon.waiting WHERE lane = lanes.lane AND run_at > now() ORDER BY run_at LIMIT 1
                       ) next) - now()) END AS next_due
            FROM due
            """;

    @Override
    public List<Entry> claim(long worker, List<String> kinds, List<Demand> demands) {
        return line.statement(handle -> handle.createQuery(CLAIM)
                .bind("worker", worker)
                .bindArray("kinds", String.class, kinds)
                .bindArray(
                        "queues",
                        String.class,
                        demands.stream().map(Demand::queue).toList())
                .bindArray(
                        "slots",
                        Integer.class,
                        demands.stream().map(Demand::slots).toList())
                .bindArray(
                        "bytes", Long.class, demands.stream().map(Demand::bytes).toList())
                .map(Entries::read)
                .list());
    }

    @Override
    public Map<Long, byte[]> payloads(Collection<Long> taskIds) {
        return line.statement(handle -> handle.createQuery("SELECT id, payload FROM cordon.task WHERE id = ANY (:ids)")
                .bindArray("ids", Long.class, taskIds)
                .map((row, context) -> Map.entry(row.getLong("id"), row.getBytes("payload")))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    @Override
    public int succeed(long worker, Collection<Long> taskIds) {
        return line.statement(handle -> handle.createQuery(SUCCEED)
                .bind("worker", worker)
                .bindArray("ids", Long.class, taskIds)
                .mapTo(int.class)
                .one());
    }

    @Override
    public List<Move> finish(long worker, Collection<Long> taskIds, Function<Entry, Move> rule) {
        return line.transaction(handle -> liveName(handle, worker)
                .map(name -> {
                    List<Move> moves =
                            lockOwn(handle, worker, taskIds).stream().map(rule).toList();
                    mover.apply(handle, moves, name);
                    return moves;
                })
                .orElse(List.of()));
    }

    @Override
    public void note(long worker, long taskId, Note note) {
        line.transaction(handle -> {
            List<Entry> own = lockOwn(handle, worker, List.of(taskId));
            liveName(handle, worker).ifPresent(name -> own.forEach(task -> History.append(handle, taskId, note, name)));
            return own;
        });
    }

    @Override
    public Promotion promote() {
        return line.statement(handle -> handle.createQuery(PROMOTE)
                .bind("limit", PROMOTED_AT_ONCE)
                .bind("wake", mover.notifications())
                .map((row, context) -> new Promotion(row.getInt("count"), Sql.optionalSeconds(row, "next_due")))
                .one());
    }

    @Override
    public Survey survey(long worker, Scope scope) {
        return line.statement(handle -> Surveys.survey(handle, worker, scope));
    }

    @Override
    public boolean hasWork(Scope scope, Duration horizon) {
        return line.statement(handle -> Surveys.hasWork(handle, scope, horizon));
    }

    @Override
    public Leftovers leftovers(Scope scope, Duration failedWithin) {
        return line.statement(handle -> Surveys.leftovers(handle, scope, failedWithin));
    }

    private static Optional<String> liveName(Handle handle, long worker) {
        return handle.createQuery("SELECT name FROM cordon.worker WHERE id = :worker AND death_id IS NULL")
                .bind("worker", worker)
                .mapTo(String.class)
                .findOne();
    }

    /** The sum keeps the planner on the primary key: running_by_worker holds every dead row of a busy worker. */
    private static List<Entry> lockOwn(Handle handle, long worker, Collection<Long> taskIds) {
        return handle.createQuery("""
                        SELECT *, 'running' AS state, extract(epoch FROM run_at - now()) AS due_in FROM cordon.running
                        WHERE task_id = ANY (:ids) AND worker_id + 0 = :worker ORDER BY task_id FOR UPDATE
                        """)
                .bind("worker", worker)
                .bindArray("ids", Long.class, taskIds)
                .map(Entries::read)
                .list();
    }
}
