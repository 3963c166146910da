package dev.cordon.postgres;

import dev.cordon.Progress;
import dev.cordon.spi.Claim;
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
import org.jdbi.v3.core.statement.PreparedBatch;

record PostgresDispatch(Line line, Mover mover) implements Dispatch {

    /**
     * Walks waiting_by_time and, for each queue and kind, ready_in_line, skipping locked rows. The share lock on the
     * worker keeps an inquest out until the claim has committed; an empty claim takes none, and so writes nothing.
     */
    private static final String CLAIM = """
            WITH open_kind AS MATERIALIZED (
                SELECT name FROM cordon.free_kind WHERE name = ANY (:kinds::text[]) AND NOT on_trial
            ), picked AS MATERIALIZED (
                SELECT candidate.task_id, candidate.ahead, candidate.place
                FROM unnest(:queues::text[], :slots::integer[], :bytes::bigint[]) AS demand (queue, slots, bytes),
                LATERAL (
                    SELECT task_id, ahead, row_number() OVER line AS place, sum(payload_bytes) OVER line AS total
                    FROM (
                        SELECT * FROM (
                            SELECT task_id, true AS ahead, 0 AS priority, run_at, payload_bytes FROM cordon.waiting
                            WHERE lane = 'ahead' AND NOT parked AND run_at <= now()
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
                WHERE demand.queue <> ALL (ARRAY(SELECT name FROM cordon.pause WHERE what = 'queue'))
                  AND candidate.place <= demand.slots AND (candidate.place = 1 OR candidate.total <= demand.bytes)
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
            SELECT task_id, queue, kind, payload_bytes, attempts, interruptions FROM taken
            ORDER BY lane = 'backlog', priority DESC, run_at, task_id
            """;

    private static final String SUCCEED = "WITH done AS (SELECT * FROM cordon.succeed(:worker, :ids)), acquitted AS ("
            + Kinds.ACQUIT.formatted("(SELECT kinds FROM done)::text[]") + ") SELECT passed FROM done";

    private static final String HOLD = """
            SELECT CASE
                WHEN NOT EXISTS (SELECT FROM cordon.worker WHERE id = :worker AND death_id IS NULL) THEN 'lost'
                WHEN EXISTS (SELECT FROM cordon.running WHERE task_id = :task AND worker_id + 0 = :worker FOR UPDATE SKIP LOCKED)
                    THEN 'held'
                WHEN EXISTS (SELECT FROM cordon.running WHERE task_id = :task AND worker_id + 0 = :worker) THEN 'locked'
                ELSE 'succeeded' END AS hold
            """;

    @Override
    public List<Claim> claim(long worker, List<String> kinds, List<Demand> demands) {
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
                .map((row, context) -> new Claim(
                        row.getLong("task_id"),
                        row.getString("queue"),
                        row.getString("kind"),
                        row.getInt("payload_bytes"),
                        row.getInt("attempts"),
                        row.getInt("interruptions")))
                .list());
    }

    @Override
    public Map<Long, Load> load(Collection<Long> taskIds) {
        return line.statement(handle -> handle.createQuery(
                        "SELECT id, payload, fire_time FROM cordon.task WHERE id = ANY (:ids)")
                .bindArray("ids", Long.class, taskIds)
                .map((row, context) -> Map.entry(
                        row.getLong("id"),
                        new Load(
                                row.getBytes("payload"),
                                Sql.optionalInstant(row, "fire_time").orElse(null))))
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
                    List<Move> moves = Entries.read(handle, lockOwn(handle, worker, taskIds)).stream()
                            .map(rule)
                            .toList();
                    mover.apply(handle, moves, name);
                    return moves;
                })
                .orElse(List.of()));
    }

    @Override
    public void acquit(String kind) {
        line.statement(handle -> handle.execute(Kinds.ACQUIT.formatted("ARRAY[?::text]"), kind));
    }

    @Override
    public Hold hold(long worker, long taskId) {
        return line.statement(handle -> handle.createQuery(HOLD)
                .bind("worker", worker)
                .bind("task", taskId)
                .map((row, context) -> Sql.word(row, "hold", Hold.class))
                .one());
    }

    @Override
    public boolean note(long worker, long taskId, Note note) {
        return line.transaction(handle -> {
            Optional<String> owner = handle.createQuery("""
                            SELECT w.name FROM cordon.running r, cordon.worker w
                            WHERE r.task_id = :task AND r.worker_id + 0 = :worker AND w.id = :worker AND w.death_id IS NULL
                            FOR NO KEY UPDATE OF r SKIP LOCKED
                            """)
                    .bind("worker", worker)
                    .bind("task", taskId)
                    .mapTo(String.class)
                    .findOne();
            owner.ifPresent(name -> History.append(handle, taskId, note, name));
            return owner.isPresent();
        });
    }

    /** The share lock keeps a task from being removed before its progress is there to be removed with it. */
    @Override
    public void report(long worker, Map<Long, Progress> progress) {
        line.transaction(handle -> {
            try (PreparedBatch batch = handle.prepareBatch("""
                    INSERT INTO cordon.progress
                    SELECT task_id, :done, :total FROM cordon.running
                    WHERE task_id = :task AND worker_id + 0 = :worker
                      AND EXISTS (SELECT FROM cordon.worker WHERE id = :worker AND death_id IS NULL)
                    FOR KEY SHARE SKIP LOCKED
                    ON CONFLICT (task_id) DO UPDATE SET done = excluded.done, total = excluded.total
                    """)) {
                progress.forEach((task, report) -> batch.bind("worker", worker)
                        .bind("task", task)
                        .bind("done", report.done())
                        .bind("total", report.total())
                        .add());
                return batch.execute();
            }
        });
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
    private static List<Long> lockOwn(Handle handle, long worker, Collection<Long> taskIds) {
        return handle.createQuery("""
                        SELECT task_id FROM cordon.running
                        WHERE task_id = ANY (:ids) AND worker_id + 0 = :worker ORDER BY task_id FOR UPDATE
                        """)
                .bind("worker", worker)
                .bindArray("ids", Long.class, taskIds)
                .mapTo(Long.class)
                .list();
    }
}
