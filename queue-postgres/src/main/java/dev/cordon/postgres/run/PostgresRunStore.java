package dev.cordon.postgres.run;

import dev.cordon.postgres.batch.CountsJson;
import dev.cordon.postgres.connection.WorkerConnection;
import dev.cordon.postgres.jdbc.SqlValues;
import dev.cordon.postgres.task.KindTable;
import dev.cordon.postgres.task.StoredTasks;
import dev.cordon.postgres.task.TaskHistory;
import dev.cordon.postgres.task.TransitionWriter;
import dev.cordon.spi.RunStore;
import dev.cordon.spi.containment.DeathEvidence;
import dev.cordon.spi.containment.KindCounters;
import dev.cordon.spi.step.NewStep;
import dev.cordon.spi.task.Claim;
import dev.cordon.spi.task.RunId;
import dev.cordon.spi.task.RunUpdate;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.Transition;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.Update;

/** Records how a worker's runs progress and end, on the worker's own connection. */
public record PostgresRunStore(WorkerConnection connection, SuccessWriter successes, TransitionWriter transitions)
        implements RunStore {
    private static final String OWNERSHIP = """
            WITH checked AS MATERIALIZED (
                SELECT *, CASE
                    WHEN NOT EXISTS (SELECT FROM cordon.worker WHERE id = :worker AND death_id IS NULL) THEN 'lost'
                    WHEN NOT EXISTS (SELECT FROM cordon.running WHERE task_id = c.task AND worker_id = :worker AND claim = c.claim OFFSET 0)
                        THEN 'succeeded'
                    WHEN EXISTS (SELECT FROM cordon.running WHERE task_id = c.task AND worker_id = :worker AND claim = c.claim
                                 FOR UPDATE SKIP LOCKED) THEN 'owned'
                    ELSE 'locked' END AS ownership
                FROM unnest(:ids::bigint[], :claims::bigint[], :queues::text[], :kinds::text[], :expected::boolean[])
                    WITH ORDINALITY AS c (task, claim, queue, kind, expected, place)
            ), returned AS (
                DELETE FROM cordon.completed_run
                WHERE worker_id = :worker AND task_id = ANY (ARRAY(SELECT task FROM checked WHERE ownership = 'succeeded'))
            )
            SELECT ARRAY(SELECT ownership FROM checked ORDER BY place) AS ownerships,
                   cordon.note_success(queues, kinds), cordon.start_replacements(:ids), cordon.reset_kinds(kinds)
            FROM (
                SELECT coalesce(array_agg(queue), '{}') AS queues, coalesce(array_agg(kind), '{}') AS kinds
                FROM (SELECT DISTINCT queue, kind FROM checked WHERE ownership = 'succeeded' AND expected) pairs) succeeded
            """;

    /** Locks the given tasks that a live worker owns, with the locking clause that follows. */
    private static final String LOCK = """
            SELECT task_id AS task, claim, (SELECT name FROM cordon.worker WHERE id = :worker) AS worker FROM cordon.running
            WHERE task_id = ANY (:ids) AND worker_id = :worker
              AND EXISTS (SELECT FROM cordon.worker WHERE id = :worker AND death_id IS NULL)
            ORDER BY task_id
            """;

    /**
     * Keeps a task from being deleted before the rows that refer to it are written. It waits for no handler's
     * transaction.
     */
    private static final String LOCK_TO_UPDATE = LOCK + "FOR NO KEY UPDATE SKIP LOCKED";

    /**
     * A weaker lock, which is enough for progress. Progress is written often, so it must neither skip a task that
     * another transaction has locked to cancel it or to record a death, nor make that transaction skip the task.
     */
    private static final String LOCK_FOR_PROGRESS = LOCK + "FOR KEY SHARE SKIP LOCKED";

    /** Waits for any handler's transaction that has written for the run. */
    private static final String LOCK_TO_FINISH = LOCK + "FOR UPDATE";

    private static final String SAVE_PROGRESS = """
            INSERT INTO cordon.progress (task_id, done, total) VALUES (:task, :done, :total)
            ON CONFLICT (task_id) DO UPDATE SET done = excluded.done, total = excluded.total
            """;

    private static final String SET_STUCK = """
            WITH ended AS (
                UPDATE cordon.stuck_run SET worker_id = NULL WHERE task_id > 0 AND worker_id = :worker AND task_id <> ALL (:ids)
            )
            INSERT INTO cordon.stuck_run (task_id, worker_id, flow, kind)
            SELECT task_id, worker_id, flow, kind FROM cordon.running
            WHERE task_id = ANY (:ids) AND worker_id = :worker AND claim = (:claims::bigint[])[array_position(:ids, task_id)]
              AND cordon.lock_worker(:worker)
            ON CONFLICT (task_id) DO UPDATE SET worker_id = excluded.worker_id, flow = excluded.flow
            """;

    /** A run that owns its task, and the name of its worker. */
    private record OwnedRun(RunId run, String worker) {}

    @Override
    public int succeed(long worker, Collection<RunId> runs) {
        return successes.record(connection, worker, runs);
    }

    @Override
    public List<Ownership> checkTransactions(long worker, List<TransactionCheck> checks) {
        List<Claim> claims = checks.stream().map(TransactionCheck::claim).toList();
        String[] found = connection.call(handle -> handle.createQuery(OWNERSHIP)
                .bind("worker", worker)
                .bindArray("ids", Long.class, claims.stream().map(Claim::id).toList())
                .bindArray(
                        "claims", Long.class, claims.stream().map(Claim::claim).toList())
                .bindArray(
                        "queues",
                        String.class,
                        claims.stream().map(Claim::queue).toList())
                .bindArray(
                        "kinds", String.class, claims.stream().map(Claim::kind).toList())
                .bindArray(
                        "expected",
                        Boolean.class,
                        checks.stream().map(TransactionCheck::successExpected).toList())
                .map((row, context) -> SqlValues.array(row, "ownerships", String[].class))
                .one());
        List<Ownership> ownerships = Stream.of(found)
                .map(word -> SqlValues.word(word, Ownership.class))
                .toList();
        for (int i = 0; i < checks.size(); i++) {
            long task = claims.get(i).id();
            if (ownerships.get(i) == Ownership.LOCKED && checks.get(i).rollBackIfOpen()) {
                connection.call(handle -> handle.execute("SELECT cordon.end_transactions(? # ?)", worker, task));
            }
        }
        return ownerships;
    }

    @Override
    public void saveResults(long worker, Map<RunId, NewStep> results) {
        Object[] arguments = {
            worker,
            results.keySet().stream().mapToLong(RunId::task).toArray(),
            results.keySet().stream().mapToLong(RunId::claim).toArray(),
            results.values().stream().map(NewStep::value).toArray(byte[][]::new),
            SqlValues.texts(results.values(), result -> CountsJson.json(result.counts()))
        };
        connection.call(handle -> {
            try (Update save = handle.createUpdate("SELECT cordon.save_results(?, ?, ?, ?, ?)")) {
                for (int i = 0; i < arguments.length; i++) {
                    Object argument = arguments[i];
                    save.bind(i, (position, statement, context) -> statement.setObject(position, argument));
                }
                return save.execute();
            }
        });
    }

    @Override
    public void setStuck(long worker, Collection<RunId> runs) {
        connection.call(handle -> handle.createUpdate(SET_STUCK)
                .bind("worker", worker)
                .bindArray("ids", Long.class, runs.stream().map(RunId::task).toList())
                .bindArray("claims", Long.class, runs.stream().map(RunId::claim).toList())
                .execute());
    }

    @Override
    public Optional<KindCounters> updateKind(String kind, UnaryOperator<KindCounters> rule) {
        return connection.transaction(handle -> {
            Optional<KindCounters> counters = Optional.ofNullable(
                            KindTable.lock(handle, List.of(kind)).get(kind))
                    .map(DeathEvidence.Kind::counters)
                    .map(rule);
            counters.ifPresent(changed -> KindTable.update(handle, kind, changed));
            return counters;
        });
    }

    @Override
    public Set<RunId> update(long worker, Map<RunId, RunUpdate> updates) {
        boolean onlyProgress =
                updates.values().stream().allMatch(update -> update.event() == null && !update.endsIsolation());
        return connection.transaction(handle -> {
            List<OwnedRun> owned =
                    lock(handle, onlyProgress ? LOCK_FOR_PROGRESS : LOCK_TO_UPDATE, worker, updates.keySet());
            try (PreparedBatch progress = handle.prepareBatch(SAVE_PROGRESS)) {
                owned.forEach(each -> write(handle, progress, each, Objects.requireNonNull(updates.get(each.run()))));
                progress.execute();
            }
            return owned.stream().map(OwnedRun::run).collect(Collectors.toSet());
        });
    }

    private static void write(Handle handle, PreparedBatch progress, OwnedRun owned, RunUpdate update) {
        long task = owned.run().task();
        if (update.progress() != null) {
            progress.bind("task", task).bindMethods(update.progress()).add();
        }
        if (update.event() != null) {
            TaskHistory.append(handle, task, update.event(), owned.worker());
        }
        if (update.endsIsolation()) {
            handle.execute("UPDATE cordon.running SET alone = false WHERE task_id = ?", task);
        }
    }

    /**
     * Takes four round trips: lock, read, write and commit. The read needs a snapshot of its own, to see a cancellation
     * that the lock has waited for.
     */
    @Override
    public List<Transition> finish(long worker, Collection<RunId> runs, Function<StoredTask, Transition> rule) {
        return connection.transaction(handle -> {
            List<OwnedRun> owned = lock(handle, LOCK_TO_FINISH, worker, new HashSet<>(runs));
            if (owned.isEmpty()) {
                return List.of();
            }
            List<Long> ids = owned.stream().map(each -> each.run().task()).toList();
            List<Transition> decided =
                    StoredTasks.readRunning(handle, ids).stream().map(rule).toList();
            transitions.applyToRuns(handle, decided, owned.get(0).worker());
            return decided;
        });
    }

    /** Returns those of the runs that still own their tasks. */
    private static List<OwnedRun> lock(Handle handle, String sql, long worker, Set<RunId> runs) {
        return handle.createQuery(sql)
                .bind("worker", worker)
                .bindArray("ids", Long.class, runs.stream().map(RunId::task).toList())
                .mapTo(OwnedRun.class)
                .filter(each -> runs.contains(each.run()))
                .list();
    }
}
