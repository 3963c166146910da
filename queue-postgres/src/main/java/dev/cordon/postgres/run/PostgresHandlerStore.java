package dev.cordon.postgres.run;

import dev.cordon.BatchStatus;
import dev.cordon.GivenUp;
import dev.cordon.postgres.batch.CountsJson;
import dev.cordon.postgres.batch.PostgresBatchStore;
import dev.cordon.postgres.connection.CallerTransaction;
import dev.cordon.postgres.connection.GroupCommit;
import dev.cordon.postgres.connection.PooledExecutor;
import dev.cordon.postgres.enqueue.TaskWriter;
import dev.cordon.postgres.jdbc.SchemaName;
import dev.cordon.postgres.run.RunGroupWriter.OfRun;
import dev.cordon.spi.HandlerStore;
import dev.cordon.spi.step.NewStep;
import dev.cordon.spi.step.NewWait;
import dev.cordon.spi.step.StoredChild;
import dev.cordon.spi.step.StoredStep;
import dev.cordon.spi.task.NewTask;
import dev.cordon.spi.task.RunId;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes for handlers. No write locks anything that another task needs. Checkpoints outside a transaction share a
 * {@link GroupCommit}.
 */
public final class PostgresHandlerStore implements HandlerStore {
    private static final String CHECKPOINT = """
            WITH saved AS (
                INSERT INTO cordon.checkpoint AS old (task_id, changed_at, state)
                SELECT ?, clock_timestamp(), ? FROM cordon.fence(?, ?, ?)
                ON CONFLICT (task_id) DO UPDATE SET changed_at = excluded.changed_at, state = excluded.state
                WHERE old.state <> excluded.state RETURNING task_id
            )
            SELECT pg_current_xact_id()::text,
                   (SELECT cordon.add_counts(task_id, counts) FROM saved, (SELECT ?::text::jsonb) given (counts) WHERE counts IS NOT NULL)
            """;

    private static final String CHECKPOINTS = "SELECT cordon.save_checkpoints(?, ?, ?, ?) AS saved";
    private static final String COMPLETE = "SELECT cordon.complete(?, ?, ?)";

    private final PooledExecutor pooled;
    private final FencedWrites fenced;
    private final StepWriter steps;
    private final ChildWriter children;
    private final GroupCommit<OfRun<byte[]>, Boolean> commits;
    private final String checkpoint;

    private final String complete;

    public PostgresHandlerStore(PooledExecutor pooled, SchemaName schema, boolean notifications) {
        this.pooled = pooled;
        this.fenced = new FencedWrites(pooled);
        this.steps = new StepWriter(pooled, fenced, schema);
        this.children = new ChildWriter(pooled, fenced, new TaskWriter(schema, notifications), schema);
        RunGroupWriter<byte[]> checkpoints = new RunGroupWriter<>(
                pooled, schema.rewrite(CHECKPOINTS), states -> List.<Object>of((Object) states.toArray(byte[][]::new)));
        this.commits = new GroupCommit<>(pooled, each -> each.value().length, checkpoints::write);
        this.checkpoint = schema.rewrite(CHECKPOINT);

        this.complete = schema.rewrite(COMPLETE);
    }

    @Override
    public Optional<byte[]> readCheckpoint(long taskId) {
        return pooled.call(handle -> handle.select("SELECT state FROM cordon.checkpoint WHERE task_id = ?", taskId)
                .mapTo(byte[].class)
                .findOne());
    }

    @Override
    public Optional<BatchStatus> batchOf(long taskId) {
        return pooled.call(handle -> PostgresBatchStore.of(handle, taskId));
    }

    @Override
    public boolean saveCheckpoint(
            long worker, RunId run, byte[] state, Map<String, Long> counts, @Nullable Connection transaction) {
        Supplier<Boolean> alone = () -> fenced.write(
                worker,
                run,
                transaction,
                checkpoint,
                run.task(),
                state,
                worker,
                run.task(),
                run.claim(),
                CountsJson.json(counts));
        return (transaction == null && counts.isEmpty())
                ? commits.write(new OfRun<>(worker, run, state), alone)
                : alone.get();
    }

    @Override
    public void requireTransaction(Connection connection) {
        CallerTransaction.requireOpen(connection);
    }

    @Override
    public List<StoredStep> readSteps(long taskId, @Nullable Connection transaction) {
        return steps.read(taskId, transaction);
    }

    @Override
    public boolean saveStep(long worker, RunId run, NewStep step, @Nullable Connection transaction) {
        return steps.save(worker, run, step, transaction);
    }

    @Override
    public void noteStep(long worker, RunId run, NewStep step) {
        steps.note(worker, run, step);
    }

    @Override
    public Optional<StoredStep> await(long worker, RunId run, NewWait wait) {
        return steps.await(worker, run, wait);
    }

    @Override
    public boolean startChildren(long worker, RunId run, String step, int number, List<NewTask> tasks) {
        return children.start(worker, run, step, number, tasks);
    }

    @Override
    public List<StoredChild> children(long taskId, String step) {
        return children.read(taskId, step);
    }

    @Override
    public Optional<GivenUp> givenUp(long taskId) {
        return pooled.call(handle -> handle.select(
                        "SELECT of_task AS task_id, of_kind AS kind, cause, reason FROM cordon.clean_up c WHERE c.task_id = ?",
                        taskId)
                .mapTo(GivenUp.class)
                .findOne());
    }

    @Override
    public boolean complete(long worker, RunId run, Connection transaction) {
        return fenced.write(worker, run, transaction, complete, worker, run.task(), run.claim());
    }
}
