package dev.cordon.postgres.worker;

import dev.cordon.postgres.connection.WorkerConnection;
import dev.cordon.postgres.containment.DeathLog;
import dev.cordon.postgres.jdbc.Sql;
import dev.cordon.postgres.task.KindTable;
import dev.cordon.postgres.task.StoredTasks;
import dev.cordon.postgres.task.TransitionWriter;
import dev.cordon.spi.WorkerStore;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.containment.DeathDecision;
import dev.cordon.spi.containment.DeathEvidence;
import dev.cordon.spi.containment.HeartbeatStatus;
import dev.cordon.spi.containment.LoadAtDeath;
import dev.cordon.spi.task.KindSettings;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskCounters;
import dev.cordon.spi.task.Transition;
import dev.cordon.spi.worker.WorkerRegistration;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Locks are taken in the order worker, tasks, kinds. Other workers' tasks are never waited for. */
public record PostgresWorkerStore(WorkerConnection line, TransitionWriter mover) implements WorkerStore {
    /**
     * The shared lock is granted only if the worker's own is gone, and lasts no longer than the transaction. On a full disk
     * one worker's heartbeat can fail while another's is written, so a statement from the session that holds the lock counts too.
     */
    private static final String PULSE = """
            SELECT id, name, era, isolating, kinds, at_most_once, death_id IS NOT NULL AS dead,
                   heard_at, extract(epoch FROM now() - heard_at) AS silence,
                   extract(epoch FROM heartbeat) AS heartbeat,
                   extract(epoch FROM lease) AS lease,
                   CASE WHEN locked THEN pg_try_advisory_xact_lock_shared(id) ELSE false END AS lock_freed,
                   extract(epoch FROM now() - greatest(
                       pg_postmaster_start_time(), coalesce((SELECT since FROM cordon.uptime), now()))) AS uptime
            FROM cordon.worker w, greatest(heartbeat_at, CASE WHEN locked AND heartbeat_at + lease / 2 < now() THEN (
                SELECT max(query_start) FROM pg_locks l JOIN pg_stat_activity a ON a.pid = l.pid AND a.datname = current_database()
                WHERE locktype = 'advisory' AND mode = 'ExclusiveLock' AND granted AND objsubid = 1
                  AND classid = (w.id >> 32)::oid AND objid = (w.id & 4294967295)::oid) END) AS heard_at
            """;

    private record LockedWorker(
            String name,
            long era,
            @Nullable String isolating,
            List<String> kinds,
            Set<String> atMostOnce,
            HeartbeatStatus pulse) {}

    private record LockedRun(long taskId, Duration age, boolean alone) {}

    @Override
    public void join(WorkerRegistration worker) {
        line.transaction(handle -> {
            handle.createUpdate("""
                            INSERT INTO cordon.worker (id, era, name, host, pid, queues, kinds, at_most_once, heartbeat, lease,
                                                       heap_used, heap_max, stuck_runs)
                            VALUES (:id, :era, :name, :host, :pid, :queues, :kinds, :atMostOnce, :heartbeat, :lease,
                                    :heapUsed, :heapMax, :stuckRuns)
                            ON CONFLICT (id) DO NOTHING
                            """)
                    .bind("id", worker.id())
                    .bind("era", worker.epoch())
                    .bind("name", worker.name())
                    .bind("host", worker.host())
                    .bind("pid", worker.pid())
                    .bindArray("queues", String.class, worker.queues())
                    .bindArray(
                            "kinds",
                            String.class,
                            worker.kinds().stream().map(KindSettings::name).toList())
                    .bindArray(
                            "atMostOnce",
                            String.class,
                            worker.kinds().stream()
                                    .filter(KindSettings::atMostOnce)
                                    .map(KindSettings::name)
                                    .toList())
                    .bind("heartbeat", worker.heartbeat())
                    .bind("lease", worker.lease())
                    .bind("heapUsed", worker.metrics().heapUsed())
                    .bind("heapMax", worker.metrics().heapMax())
                    .bind("stuckRuns", worker.metrics().stuckRuns())
                    .execute();
            WorkerKinds.join(handle, worker.id(), worker.kinds());
            return worker;
        });
    }

    @Override
    public List<Transition> leave(long worker, Function<StoredTask, Transition> rule) {
        return line.transaction(handle -> lock(handle, worker)
                .filter(locked -> !locked.pulse().dead())
                .map(locked -> {
                    endTransactions(handle, worker);
                    List<Transition> moves = lockOwned(handle, worker).stream()
                            .map(owned -> rule.apply(owned.task()))
                            .toList();
                    mover.apply(handle, moves, locked.name());
                    WorkerKinds.leave(handle, worker, locked.kinds());
                    removeIfEmpty(handle, worker);
                    return moves;
                })
                .orElse(List.of()));
    }

    @Override
    public List<HeartbeatStatus> heartbeats() {
        return line.statement(handle ->
                handle.createQuery(PULSE).map((row, context) -> pulse(row)).list());
    }

    @Override
    public List<LoadAtDeath> loadsAtDeath(Scope scope, Duration within) {
        return line.statement(handle -> DeathLog.loads(handle, scope, within));
    }

    @Override
    public Optional<DeathDecision> recover(long worker, Function<DeathEvidence, Optional<DeathDecision>> judge) {
        return line.transaction(handle -> {
            Optional<LockedWorker> found = lock(handle, worker);
            Optional<DeathDecision> verdict =
                    found.map(locked -> collectEvidence(handle, locked)).flatMap(judge);
            if (verdict.isPresent() && endTransactions(handle, worker)) {
                verdict = found.map(locked -> collectEvidence(handle, locked)).flatMap(judge);
            }
            verdict.ifPresent(decided -> {
                DeathLog.record(handle, decided);
                mover.apply(handle, decided.transitions(), decided.evidence().worker());
                decided.kinds().forEach((kind, counters) -> KindTable.update(handle, kind, counters));
                WorkerKinds.leave(handle, worker, found.orElseThrow().kinds());
                removeIfEmpty(handle, worker);
            });
            return verdict;
        });
    }

    /** Waits for any claim or heartbeat of the worker that is under way, and for another worker's inquest. */
    private static Optional<LockedWorker> lock(Handle handle, long worker) {
        return handle.createQuery(PULSE + "WHERE id = :worker FOR UPDATE OF w")
                .bind("worker", worker)
                .map((row, context) -> new LockedWorker(
                        row.getString("name"),
                        row.getLong("era"),
                        row.getString("isolating"),
                        Sql.list(row, "kinds", String[].class),
                        Set.copyOf(Sql.list(row, "at_most_once", String[].class)),
                        pulse(row)))
                .findOne();
    }

    private static DeathEvidence collectEvidence(Handle handle, LockedWorker locked) {
        long worker = locked.pulse().worker();
        List<DeathEvidence.OwnedTask> held = lockOwned(handle, worker);
        List<StoredTask> bystanders = lockRelated(handle, worker, held);
        // The worker's own kinds change with its death, and are locked here so that all are locked in one order.
        List<String> kinds = Stream.concat(
                        locked.kinds().stream(), bystanders.stream().map(StoredTask::kind))
                .distinct()
                .toList();
        return new DeathEvidence(
                locked.name(),
                locked.pulse(),
                locked.era(),
                locked.isolating(),
                locked.atMostOnce(),
                held,
                bystanders,
                KindTable.lock(handle, kinds));
    }

    /** Reads all that runs, and skips rows that a frozen worker's open transaction has locked. */
    private static List<DeathEvidence.OwnedTask> lockOwned(Handle handle, long worker) {
        List<LockedRun> grips = handle.createQuery("""
                        SELECT r.task_id, r.alone, extract(epoch FROM greatest(w.heartbeat_at, r.claimed_at) - r.claimed_at) AS age
                        FROM cordon.running r, cordon.worker w
                        WHERE r.worker_id = :worker AND w.id = :worker
                        ORDER BY r.claimed_at DESC, r.task_id DESC
                        FOR UPDATE OF r SKIP LOCKED
                        """)
                .bind("worker", worker)
                .map((row, context) ->
                        new LockedRun(row.getLong("task_id"), Sql.seconds(row, "age"), row.getBoolean("alone")))
                .list();
        Map<Long, StoredTask> tasks = StoredTasks.read(
                        handle, grips.stream().map(LockedRun::taskId).toList())
                .stream()
                .collect(Collectors.toMap(StoredTask::id, task -> task));
        return grips.stream()
                .map(run -> new DeathEvidence.OwnedTask(
                        Objects.requireNonNull(tasks.get(run.taskId())), run.age(), run.alone()))
                .toList();
    }

    private static boolean endTransactions(Handle handle, long worker) {
        return handle.select("SELECT cordon.end_transactions(?)", worker)
                .mapTo(boolean.class)
                .one();
    }

    /** Walks death_by_era, then primary keys. A task with a strike is only ever waiting or running. */
    private static List<StoredTask> lockRelated(Handle handle, long worker, List<DeathEvidence.OwnedTask> held) {
        List<Long> eras = held.stream()
                .flatMap(task -> task.task().counters().evidence().stream())
                .map(TaskCounters.Interruption::epoch)
                .distinct()
                .toList();
        List<Long> locked = handle.createQuery("""
                        WITH present AS (
                            SELECT ARRAY(
                                SELECT unnest(ARRAY(SELECT task_id FROM cordon.death_task WHERE death_id = d.id))
                                FROM cordon.death d WHERE era = ANY (:eras)) AS ids
                        ), if_waiting AS (
                            SELECT task_id FROM cordon.waiting WHERE task_id = ANY ((TABLE present)::bigint[])
                            FOR UPDATE SKIP LOCKED
                        ), if_running AS (
                            SELECT task_id FROM cordon.running WHERE task_id = ANY ((TABLE present)::bigint[]) AND worker_id <> :worker
                            FOR NO KEY UPDATE SKIP LOCKED
                        )
                        TABLE if_waiting UNION ALL TABLE if_running
                        """)
                .bindArray("eras", Long.class, eras)
                .bind("worker", worker)
                .mapTo(Long.class)
                .list();
        return StoredTasks.read(handle, locked);
    }

    private static void removeIfEmpty(Handle handle, long worker) {
        handle.createUpdate("""
                        DELETE FROM cordon.worker
                        WHERE id = :worker AND NOT EXISTS (SELECT FROM cordon.running WHERE worker_id = :worker)
                        """).bind("worker", worker).execute();
    }

    private static HeartbeatStatus pulse(ResultSet row) throws SQLException {
        return new HeartbeatStatus(
                row.getLong("id"),
                Sql.instant(row, "heard_at"),
                Sql.seconds(row, "silence"),
                Sql.seconds(row, "heartbeat"),
                Sql.seconds(row, "lease"),
                row.getBoolean("lock_freed"),
                Sql.seconds(row, "uptime"),
                row.getBoolean("dead"));
    }
}
