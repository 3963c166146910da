package dev.cordon.postgres;

import dev.cordon.Progress;
import dev.cordon.spi.Claim;
import dev.cordon.spi.Dispatch;
import dev.cordon.spi.Entry;
import dev.cordon.spi.Gate;
import dev.cordon.spi.Move;
import dev.cordon.spi.Note;
import dev.cordon.spi.RunId;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.StatementContext;

record PostgresDispatch(Line line, Claims claims, Successes successes, Mover mover, Firings firings)
        implements Dispatch {
    private static final String HOLD = """
            SELECT CASE
                WHEN NOT EXISTS (SELECT FROM cordon.worker WHERE id = :worker AND death_id IS NULL) THEN 'lost'
                WHEN EXISTS (SELECT FROM cordon.running WHERE task_id = :task AND worker_id = :worker AND claim = :claim
                             FOR UPDATE SKIP LOCKED)
                    THEN 'held'
                WHEN EXISTS (SELECT FROM cordon.running WHERE task_id = :task AND worker_id = :worker AND claim = :claim)
                    THEN 'locked'
                ELSE 'succeeded' END AS hold, cordon.start_replacements(ARRAY[:task])
            """;

    private static final String ACQUIT = "WITH acquitted AS (" + Kinds.ACQUIT.formatted("ARRAY[?::text]")
            + ") SELECT cordon.note_success(ARRAY[?::text], ARRAY[?::text])";

    @Override
    public List<Claim> claim(long worker, List<String> kinds, List<String> quickKinds, List<Demand> demands) {
        return claims.claim(worker, kinds, quickKinds, demands);
    }

    @Override
    public List<Backlog> backlogs(Scope scope) {
        return line.statement(handle -> Surveys.backlogs(handle, scope));
    }

    @Override
    public <T> Optional<T> atGate(long worker, String kind, Function<Gate, T> rule) {
        claims.meetServer();
        return PostgresGate.apply(line, worker, claims.nextNumber(), kind, rule);
    }

    @Override
    public Map<Long, Load> load(Collection<Long> taskIds) {
        return claims.load(taskIds);
    }

    @Override
    public int succeed(long worker, Collection<RunId> runs) {
        return successes.record(line, worker, runs);
    }

    @Override
    public List<Move> finish(long worker, Collection<RunId> runs, Function<Entry, Move> rule) {
        return line.transaction(handle -> liveName(handle, worker)
                .map(name -> {
                    List<Move> moves = Entries.read(handle, lockOwn(handle, worker, runs)).stream()
                            .map(rule)
                            .toList();
                    mover.apply(handle, moves, name);
                    return moves;
                })
                .orElse(List.of()));
    }

    @Override
    public void acquit(String queue, String kind) {
        line.statement(handle -> handle.execute(ACQUIT, kind, queue, kind));
    }

    @Override
    public Hold hold(long worker, RunId run) {
        return line.statement(handle -> handle.createQuery(HOLD)
                .bind("worker", worker)
                .bindMethods(run)
                .map((row, context) -> Sql.word(row, "hold", Hold.class))
                .one());
    }

    @Override
    public void endTransaction(long worker, long taskId) {
        line.statement(handle -> handle.execute("SELECT cordon.end_transactions(? # ?)", worker, taskId));
    }

    @Override
    public boolean note(long worker, RunId run, Note note) {
        return line.transaction(handle -> {
            Optional<String> owner = handle.createQuery("""
                            SELECT w.name FROM cordon.running r, cordon.worker w
                            WHERE r.task_id = :task AND r.worker_id = :worker AND r.claim = :claim
                              AND w.id = :worker AND w.death_id IS NULL
                            FOR NO KEY UPDATE OF r SKIP LOCKED
                            """)
                    .bind("worker", worker)
                    .bindMethods(run)
                    .mapTo(String.class)
                    .findOne();
            owner.ifPresent(name -> History.append(handle, run.task(), note, name));
            return owner.isPresent();
        });
    }

    /** The share lock keeps a task from being removed before its progress is there to be removed with it. */
    @Override
    public void report(long worker, Map<RunId, Progress> progress) {
        line.transaction(handle -> {
            try (PreparedBatch batch = handle.prepareBatch("""
                    INSERT INTO cordon.progress (task_id, done, total)
                    SELECT task_id, :done, :total FROM cordon.running
                    WHERE task_id = :task AND worker_id = :worker AND claim = :claim
                      AND EXISTS (SELECT FROM cordon.worker WHERE id = :worker AND death_id IS NULL)
                    FOR KEY SHARE SKIP LOCKED
                    ON CONFLICT (task_id) DO UPDATE SET done = excluded.done, total = excluded.total
                    """)) {
                progress.forEach((run, report) -> batch.bind("worker", worker)
                        .bindMethods(run)
                        .bind("done", report.done())
                        .bind("total", report.total())
                        .add());
                return batch.execute();
            }
        });
    }

    @Override
    public Survey survey(long worker, Scope scope, Collection<Long> taskIds) {
        return line.statement(handle -> Surveys.survey(handle, worker, scope, taskIds, firings));
    }

    @Override
    public Set<RunId> held(long worker) {
        return line.statement(
                handle -> handle.select("SELECT task_id, claim FROM cordon.running WHERE worker_id = ?", worker)
                        .map(PostgresDispatch::run)
                        .set());
    }

    @Override
    public boolean hasWork(Scope scope, Duration horizon) {
        return line.statement(handle -> Surveys.hasWork(handle, scope, horizon, firings));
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

    private static List<Long> lockOwn(Handle handle, long worker, Collection<RunId> runs) {
        return handle.createQuery("""
                        SELECT task_id, claim FROM cordon.running
                        WHERE task_id = ANY (:ids) AND worker_id = :worker ORDER BY task_id FOR UPDATE
                        """)
                .bind("worker", worker)
                .bindArray("ids", Long.class, runs.stream().map(RunId::task).toList())
                .map(PostgresDispatch::run)
                .filter(Set.copyOf(runs)::contains)
                .map(RunId::task)
                .list();
    }

    private static RunId run(ResultSet row, StatementContext context) throws SQLException {
        return new RunId(row.getLong("task_id"), row.getLong("claim"));
    }
}
