package dev.cordon.postgres.worker;

import dev.cordon.postgres.connection.WorkerConnection;
import dev.cordon.postgres.containment.DeathLog;
import dev.cordon.postgres.task.KindTable;
import dev.cordon.postgres.task.StoredTasks;
import dev.cordon.postgres.task.TransitionWriter;
import dev.cordon.spi.WorkerStore;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.containment.DeathDecision;
import dev.cordon.spi.containment.DeathEvidence;
import dev.cordon.spi.containment.HeartbeatStatus;
import dev.cordon.spi.containment.LoadAtDeath;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskCounters;
import dev.cordon.spi.task.Transition;
import dev.cordon.spi.worker.WorkerRegistration;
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

/**
 * Registers and removes workers, and recovers the tasks of dead ones. Locks are taken in the order worker, tasks,
 * kinds. It never waits for another worker's tasks.
 */
public record PostgresWorkerStore(WorkerConnection connection, TransitionWriter transitions) implements WorkerStore {
    /**
     * Reads one worker or, given null, all. The shared lock is granted only if the worker's own is gone, and ends with
     * the transaction. On a full disk one worker's heartbeat can fail while another's is written, so any statement from
     * the session that has the lock counts as a heartbeat too.
     */
    private static final String HEARTBEATS = """
            SELECT id AS worker, death_id IS NOT NULL AS dead, heard_at, extract(epoch FROM now() - heard_at) AS silence,
                   extract(epoch FROM heartbeat) AS heartbeat, extract(epoch FROM lease) AS lease,
                   CASE WHEN locked THEN pg_try_advisory_xact_lock_shared(id) ELSE false END AS lock_freed,
                   extract(epoch FROM now() - greatest(
                       pg_postmaster_start_time(), coalesce((SELECT since FROM cordon.uptime), now()))) AS store_uptime
            FROM cordon.worker w, greatest(heartbeat_at, CASE WHEN locked AND heartbeat_at + lease / 2 < now() THEN (
                SELECT max(query_start) FROM pg_locks l JOIN pg_stat_activity a ON a.pid = l.pid AND a.datname = current_database()
                WHERE locktype = 'advisory' AND mode = 'ExclusiveLock' AND granted AND objsubid = 1
                  AND classid = (w.id >> 32)::oid AND objid = (w.id & 4294967295)::oid) END) AS heard_at
            WHERE id = coalesce(:worker, id)
            """;

    private record LockedWorker(
            String name,
            long epoch,
            @Nullable String isolating,
            List<String> kinds,
            Set<String> atMostOnce,
            boolean dead) {}

    private record LockedRun(long taskId, Duration age, boolean alone) {}

    @Override
    public void join(WorkerRegistration worker) {
        connection.transaction(handle -> {
            handle.createUpdate("""
                            INSERT INTO cordon.worker (id, era, name, host, pid, queues, kinds, at_most_once, heartbeat, lease,
                                                       heap_used, heap_max, stuck_runs)
                            VALUES (:id, :epoch, :name, :host, :pid, :queues, :kindNames, :atMostOnceKinds, :heartbeat, :lease,
                                    :heapUsed, :heapMax, :stuckRuns)
                            ON CONFLICT (id) DO NOTHING
                            """)
                    .bindMethods(worker)
                    .bindMethods(worker.metrics())
                    .execute();
            WorkerKinds.join(handle, worker.id(), worker.kinds());
            return worker;
        });
    }

    @Override
    public List<Transition> leave(long worker, Function<StoredTask, Transition> rule) {
        return connection.transaction(handle -> lock(handle, worker)
                .filter(locked -> !locked.dead())
                .map(locked -> {
                    endTransactions(handle, worker);
                    List<Transition> decided = lockOwned(handle, worker).stream()
                            .map(owned -> rule.apply(owned.task()))
                            .toList();
                    transitions.apply(handle, decided, locked.name());
                    WorkerKinds.leave(handle, worker, locked.kinds());
                    removeIfEmpty(handle, worker);
                    return decided;
                })
                .orElse(List.of()));
    }

    @Override
    public List<HeartbeatStatus> heartbeats() {
        return connection.call(handle -> heartbeats(handle, null));
    }

    @Override
    public List<LoadAtDeath> loadsAtDeath(Scope scope, Duration within) {
        return connection.call(handle -> DeathLog.loads(handle, scope, within));
    }

    @Override
    public Optional<DeathDecision> recover(long worker, Function<DeathEvidence, Optional<DeathDecision>> rule) {
        return connection.transaction(handle -> lock(handle, worker).flatMap(locked -> {
            HeartbeatStatus status = heartbeats(handle, worker).get(0);
            Optional<DeathDecision> decision = rule.apply(collectEvidence(handle, locked, status));
            if (decision.isPresent() && endTransactions(handle, worker)) {
                decision = rule.apply(collectEvidence(handle, locked, status));
            }
            decision.ifPresent(decided -> {
                DeathLog.record(handle, decided);
                transitions.apply(handle, decided.transitions(), locked.name());
                decided.kinds().forEach((kind, counters) -> KindTable.update(handle, kind, counters));
                WorkerKinds.leave(handle, worker, locked.kinds());
                removeIfEmpty(handle, worker);
            });
            return decision;
        }));
    }

    /** Waits for any claim or heartbeat of the worker that is under way, and for another worker that is recovering it. */
    private static Optional<LockedWorker> lock(Handle handle, long worker) {
        return handle.select("""
                        SELECT name, era AS epoch, isolating, kinds, at_most_once, death_id IS NOT NULL AS dead
                        FROM cordon.worker WHERE id = ? FOR UPDATE
                        """, worker).mapTo(LockedWorker.class).findOne();
    }

    private static DeathEvidence collectEvidence(Handle handle, LockedWorker locked, HeartbeatStatus status) {
        long worker = status.worker();
        List<DeathEvidence.OwnedTask> owned = lockOwned(handle, worker);
        List<StoredTask> related = lockRelated(handle, worker, owned);
        // The worker's own kinds change with its death, and are locked here so that all are locked in one order.
        List<String> kinds = Stream.concat(
                        locked.kinds().stream(), related.stream().map(StoredTask::kind))
                .distinct()
                .toList();
        return new DeathEvidence(
                locked.name(),
                status,
                locked.epoch(),
                locked.isolating(),
                locked.atMostOnce(),
                owned,
                completedRuns(handle, worker),
                related,
                KindTable.lock(handle, kinds),
                DeathLog.pastDeaths(handle));
    }

    /** Scans all running tasks, and skips rows that a frozen worker's open transaction has locked. */
    private static List<DeathEvidence.OwnedTask> lockOwned(Handle handle, long worker) {
        List<LockedRun> runs = handle.createQuery("""
                        SELECT r.task_id, r.alone, extract(epoch FROM greatest(w.heartbeat_at, r.claimed_at) - r.claimed_at) AS age
                        FROM cordon.running r, cordon.worker w
                        WHERE r.worker_id = :worker AND w.id = :worker
                        ORDER BY r.claimed_at DESC, r.task_id DESC
                        FOR UPDATE OF r SKIP LOCKED
                        """)
                .bind("worker", worker)
                .mapTo(LockedRun.class)
                .list();
        Map<Long, StoredTask> tasks = StoredTasks.read(
                        handle, runs.stream().map(LockedRun::taskId).toList())
                .stream()
                .collect(Collectors.toMap(StoredTask::id, task -> task));
        return runs.stream()
                .map(run -> new DeathEvidence.OwnedTask(
                        Objects.requireNonNull(tasks.get(run.taskId())), run.age(), run.alone()))
                .toList();
    }

    /** A worker whose death is logged already has had these counted. */
    private static List<DeathEvidence.CompletedRun> completedRuns(Handle handle, long worker) {
        return handle.createQuery("""
                SELECT task_id AS id, queue, kind, payload_bytes, alone, lane,
                       extract(epoch FROM greatest(w.heartbeat_at, claimed_at) - claimed_at) AS age
                FROM cordon.completed_run, cordon.worker w WHERE worker_id = :worker AND w.id = :worker AND death_id IS NULL
                ORDER BY task_id
                """)
                .bind("worker", worker)
                .mapTo(DeathEvidence.CompletedRun.class)
                .list();
    }

    private static boolean endTransactions(Handle handle, long worker) {
        return handle.select("SELECT cordon.end_transactions(?)", worker)
                .mapTo(boolean.class)
                .one();
    }

    /** Walks death_by_era, then primary keys. A task with an interruption on record is always waiting or running. */
    private static List<StoredTask> lockRelated(Handle handle, long worker, List<DeathEvidence.OwnedTask> owned) {
        List<Long> epochs = owned.stream()
                .flatMap(task -> task.task().counters().evidence().stream())
                .map(TaskCounters.Interruption::epoch)
                .distinct()
                .toList();
        List<Long> locked = handle.createQuery("""
                        WITH present AS (
                            SELECT ARRAY(
                                SELECT unnest(ARRAY(SELECT task_id FROM cordon.death_task WHERE death_id = d.id))
                                FROM cordon.death d WHERE era = ANY (:epochs)
                        UNION
                        SELECT task_id FROM cordon.waiting WHERE lane = 'alone' AND NOT parked AND run_at <= now()) AS ids
                        ), if_waiting AS (
                            SELECT task_id FROM cordon.waiting WHERE task_id = ANY ((TABLE present)::bigint[])
                            FOR UPDATE SKIP LOCKED
                        ), if_running AS (
                            SELECT task_id FROM cordon.running WHERE task_id = ANY ((TABLE present)::bigint[]) AND worker_id <> :worker
                            FOR NO KEY UPDATE SKIP LOCKED
                        )
                        TABLE if_waiting UNION ALL TABLE if_running
                        """)
                .bindArray("epochs", Long.class, epochs)
                .bind("worker", worker)
                .mapTo(Long.class)
                .list();
        return StoredTasks.read(handle, locked);
    }

    private static void removeIfEmpty(Handle handle, long worker) {
        handle.createUpdate("""
                        WITH counted AS (DELETE FROM cordon.completed_run WHERE worker_id = :worker)
                        DELETE FROM cordon.worker
                        WHERE id = :worker AND NOT EXISTS (SELECT FROM cordon.running WHERE worker_id = :worker)
                        """).bind("worker", worker).execute();
    }

    private static List<HeartbeatStatus> heartbeats(Handle handle, @Nullable Long worker) {
        return handle.createQuery(HEARTBEATS)
                .bind("worker", worker)
                .mapTo(HeartbeatStatus.class)
                .list();
    }
}
