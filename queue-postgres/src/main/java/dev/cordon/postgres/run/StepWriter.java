package dev.cordon.postgres.run;

import dev.cordon.StepStatus;
import dev.cordon.postgres.batch.CountsJson;
import dev.cordon.postgres.connection.GroupCommit;
import dev.cordon.postgres.connection.PooledExecutor;
import dev.cordon.postgres.jdbc.SchemaName;
import dev.cordon.postgres.jdbc.SqlErrors;
import dev.cordon.postgres.jdbc.SqlValues;
import dev.cordon.postgres.run.RunGroupWriter.OfRun;
import dev.cordon.spi.step.NewStep;
import dev.cordon.spi.step.NewWait;
import dev.cordon.spi.step.StoredStep;
import dev.cordon.spi.task.RunId;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads and writes the steps of runs. Those outside a transaction share a {@link GroupCommit}. */
final class StepWriter {
    private static final String COLUMNS =
            "name, number, type, state = 'done', value, signal, child_id, cordon.micros(due_at - clock_timestamp())";
    private static final String READ = "SELECT " + COLUMNS + " FROM cordon.steps_of(?)";
    private static final String AWAIT =
            "SELECT " + COLUMNS + " FROM cordon.await(?, ?, ?, ?, ?, ?, ?::text::interval, ?, ?)";
    private static final String SAVE_TOGETHER = "SELECT cordon.save_steps(?, ?, ?, ?, ?, ?, ?, ?, ?, false) AS saved";
    private static final String SAVE_ALONE =
            "SELECT pg_current_xact_id()::text FROM cordon.save_steps(?, ?, ?, ?, ?, ?, ?, ?, ?, true)";

    private final PooledExecutor pooled;
    private final FencedWrites fenced;
    private final RunGroupWriter<NewStep> group;
    private final GroupCommit<OfRun<NewStep>, Boolean> commits;
    private final String read;
    private final String await;
    private final String saveAlone;

    StepWriter(PooledExecutor pooled, FencedWrites fenced, SchemaName schema) {
        this.pooled = pooled;
        this.fenced = fenced;
        this.group = new RunGroupWriter<>(pooled, schema.rewrite(SAVE_TOGETHER), StepWriter::columns);
        this.commits = new GroupCommit<>(pooled, each -> size(each.value()), group::write);
        this.read = schema.rewrite(READ);
        this.await = schema.rewrite(AWAIT);
        this.saveAlone = schema.rewrite(SAVE_ALONE);
    }

    List<StoredStep> read(long taskId, @Nullable Connection transaction) {
        Function<Connection, List<StoredStep>> query = connection -> {
            try {
                return FencedWrites.query(connection, read, new Object[] {taskId}, StepWriter::steps);
            } catch (SQLException e) {
                throw SqlErrors.translate(e);
            }
        };
        return transaction == null ? pooled.withConnection(query) : query.apply(transaction);
    }

    boolean save(long worker, RunId run, NewStep step, @Nullable Connection transaction) {
        OfRun<NewStep> write = new OfRun<>(worker, run, step);
        Supplier<Boolean> alone =
                () -> fenced.write(worker, run, transaction, saveAlone, group.arguments(List.of(write)));
        return transaction == null ? commits.write(write, alone) : alone.get();
    }

    void note(long worker, RunId run, NewStep step) {
        pooled.call(handle -> group.save(handle.getConnection(), List.of(new OfRun<>(worker, run, step))));
    }

    Optional<StoredStep> await(long worker, RunId run, NewWait wait) {
        @Nullable
        Object[] arguments = {
            worker,
            run.task(),
            run.claim(),
            wait.name(),
            wait.number(),
            SqlValues.word(wait.type()),
            Objects.toString(wait.timeout(), null),
            wait.signals().toArray(String[]::new),
            wait.childrenOf()
        };
        return fenced.commitOne(
                worker,
                run,
                connection -> FencedWrites.query(connection, await, arguments, StepWriter::steps)
                        .get(0));
    }

    private static List<StoredStep> steps(ResultSet rows) throws SQLException {
        List<StoredStep> steps = new ArrayList<>();
        while (rows.next()) {

            steps.add(new StoredStep(
                    rows.getString(1),
                    rows.getInt(2),
                    SqlValues.word(rows.getString(3), StepStatus.Type.class),
                    rows.getBoolean(4),
                    rows.getBytes(5),
                    rows.getString(6),
                    rows.getObject(7, Long.class),
                    SqlValues.micros(rows, 8)));
        }
        return steps;
    }

    private static List<Object> columns(List<NewStep> steps) {
        return List.of(
                SqlValues.texts(steps, NewStep::name),
                steps.stream().mapToInt(NewStep::number).toArray(),
                SqlValues.texts(steps, step -> SqlValues.word(step.state())),
                steps.stream()
                        .mapToLong(step -> TimeUnit.MICROSECONDS.convert(step.took()))
                        .toArray(),
                steps.stream().map(NewStep::value).toArray(byte[][]::new),
                SqlValues.texts(steps, step -> CountsJson.json(step.counts())));
    }

    private static int size(NewStep step) {
        return step.value() == null ? 0 : step.value().length;
    }
}
