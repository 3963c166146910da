package dev.cordon.postgres.run;

import dev.cordon.postgres.connection.WorkerConnection;
import dev.cordon.postgres.jdbc.Sql;
import dev.cordon.postgres.task.KindTable;
import dev.cordon.postgres.task.StoredTasks;
import dev.cordon.postgres.task.TaskHistory;
import dev.cordon.postgres.task.TransitionWriter;
import dev.cordon.spi.RunStore;
import dev.cordon.spi.task.Claim;
import dev.cordon.spi.task.RunId;
import dev.cordon.spi.task.RunUpdate;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.Transition;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.StatementContext;

public record PostgresRunStore(WorkerConnection line, SuccessWriter successes, TransitionWriter mover)
        implements RunStore {
    private static final String OWNERSHIP = """
            SELECT CASE
                WHEN NOT EXISTS (SELECT FROM cordon.worker WHERE id = :worker AND death_id IS NULL) THEN 'lost'
                WHEN EXISTS (SELECT FROM cordon.running WHERE task_id = :task AND worker_id = :worker AND claim = :claim
                             FOR UPDATE SKIP LOCKED)
                    THEN 'owned'
                WHEN EXISTS (SELECT FROM cordon.running WHERE task_id = :task AND worker_id = :worker AND claim = :claim)
                    THEN 'locked'
                ELSE 'succeeded' END AS hold, cordon.start_replacements(ARRAY[:task])
            """;

    private static final String ACQUIT = "WITH acquitted AS (" + KindTable.ACQUIT.formatted("ARRAY[?::text]")
            + ") SELECT cordon.note_success(ARRAY[?::text], ARRAY[?::text])";

    /** The lock keeps a task from being deleted before the rows that refer to it are written. */
    private static final String LOCK_OWNED = """
            SELECT r.task_id, r.claim FROM cordon.running r
            WHERE r.task_id = ANY (:ids) AND r.worker_id = :worker ORDER BY r.task_id FOR NO KEY UPDATE SKIP LOCKED
            """;

    private static final String SAVE_PROGRESS = """
            INSERT INTO cordon.progress (task_id, done, total) VALUES (:task, :done, :total)
            ON CONFLICT (task_id) DO UPDATE SET done = excluded.done, total = excluded.total
            """;

    @Override
    public int succeed(long worker, Collection<RunId> runs) {
        return successes.record(line, worker, runs);
    }

    @Override
    public Ownership checkTransaction(long worker, TransactionCheck check) {
        Claim claim = check.claim();
        Ownership ownership = line.statement(handle -> handle.createQuery(OWNERSHIP)
                .bind("worker", worker)
                .bindMethods(claim.run())
                .map((row, context) -> Sql.word(row, "hold", Ownership.class))
                .one());
        if (ownership == Ownership.SUCCEEDED && check.successExpected()) {
            line.statement(handle -> handle.execute(ACQUIT, claim.kind(), claim.queue(), claim.kind()));
        } else if (ownership == Ownership.LOCKED && check.rollBackIfOpen()) {
            line.statement(handle -> handle.execute("SELECT cordon.end_transactions(? # ?)", worker, claim.id()));
        }
        return ownership;
    }

    @Override
    public Set<RunId> update(long worker, Map<RunId, RunUpdate> updates) {
        return line.transaction(handle -> liveName(handle, worker)
                .map(name -> {
                    Set<RunId> owned = handle.createQuery(LOCK_OWNED)
                            .bind("worker", worker)
                            .bindArray(
                                    "ids",
                                    Long.class,
                                    updates.keySet().stream().map(RunId::task).toList())
                            .map(PostgresRunStore::run)
                            .filter(updates::containsKey)
                            .set();
                    try (PreparedBatch progress = handle.prepareBatch(SAVE_PROGRESS)) {
                        owned.forEach(run ->
                                write(handle, progress, name, run.task(), Objects.requireNonNull(updates.get(run))));
                        progress.execute();
                    }
                    return owned;
                })
                .orElse(Set.of()));
    }

    private static void write(Handle handle, PreparedBatch progress, String worker, long task, RunUpdate update) {
        if (update.progress() != null) {
            progress.bind("task", task).bindMethods(update.progress()).add();
        }
        if (update.event() != null) {
            TaskHistory.append(handle, task, update.event(), worker);
        }
        if (update.endsIsolation()) {
            handle.execute("UPDATE cordon.running SET alone = false WHERE task_id = ?", task);
        }
    }

    @Override
    public List<Transition> finish(long worker, Collection<RunId> runs, Function<StoredTask, Transition> rule) {
        return line.transaction(handle -> liveName(handle, worker)
                .map(name -> {
                    List<Transition> moves = StoredTasks.read(handle, lockOwn(handle, worker, runs)).stream()
                            .map(rule)
                            .toList();
                    mover.apply(handle, moves, name);
                    return moves;
                })
                .orElse(List.of()));
    }

    private static Optional<String> liveName(Handle handle, long worker) {
        return handle.createQuery("SELECT name FROM cordon.worker WHERE id = :worker AND death_id IS NULL")
                .bind("worker", worker)
                .mapTo(String.class)
                .findOne();
    }

    private static List<Long> lockOwn(Handle handle, long worker, Collection<RunId> runs) {
        return handle.createQuery("""
                        SELECT task_id, claim FROM cordon.running
                        WHERE task_id = ANY (:ids) AND worker_id = :worker ORDER BY task_id FOR UPDATE
                        """)
                .bind("worker", worker)
                .bindArray("ids", Long.class, runs.stream().map(RunId::task).toList())
                .map(PostgresRunStore::run)
                .filter(Set.copyOf(runs)::contains)
                .map(RunId::task)
                .list();
    }

    private static RunId run(ResultSet row, StatementContext context) throws SQLException {
        return new RunId(row.getLong("task_id"), row.getLong("claim"));
    }
}
