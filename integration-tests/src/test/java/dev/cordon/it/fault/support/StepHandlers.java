package dev.cordon.it.fault.support;

import dev.cordon.Children;
import dev.cordon.ResultKind;
import dev.cordon.Run;
import dev.cordon.Signal;
import dev.cordon.TaskKind;
import dev.cordon.WorkerBuilder;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import javax.sql.DataSource;

/** The kinds and handlers that {@code StepsDrill} adds to the load. */
public record StepHandlers(DataSource pool) {
    public static final int SIGNALS = 3;
    public static final int CHILDREN = 3;
    public static final Signal<Integer> SIGNAL = Signal.of("go", Integer.class);
    public static final ResultKind<Integer, Report> PIPELINE =
            TaskKind.of("pipeline", Integer.class).returning(Report.class);

    /** Its result is the square of its payload. */
    public static final ResultKind<Integer, Integer> SQUARE =
            TaskKind.of("square", Integer.class).returning(Integer.class);

    public static final TaskKind<DrillPayload> LETHAL = TaskKind.of("lethal", DrillPayload.class);

    /** Handlers write {@code began} and {@code effect}, and a trigger writes {@code stored}. */
    public static final String LEDGER = """
            CREATE TABLE ledger.step (
                place   bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
                task_id bigint NOT NULL,
                step    text   NOT NULL,
                type    text   NOT NULL
            );
            CREATE FUNCTION ledger.enter_step() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                INSERT INTO ledger.step (task_id, step, type) VALUES (NEW.task_id, NEW.name, 'stored');
                RETURN NULL;
            END $$;
            CREATE TRIGGER ledger AFTER INSERT OR UPDATE ON cordon.step
                FOR EACH ROW WHEN (NEW.state = 'done') EXECUTE FUNCTION ledger.enter_step();
            """;

    /** The signals that a pipeline has read, and the results of its children. */
    public record Report(List<Integer> signals, List<Integer> squares) {}

    void handleOn(WorkerBuilder worker) {
        worker.concurrency(16)
                .handle(PIPELINE, this::pipeline)
                .handle(SQUARE, this::square)
                .handle(LETHAL, this::lethal);
    }

    private Report pipeline(int number, Run run) throws SQLException, InterruptedException {
        plainStep(run, "first");
        run.sleep("sleep", Duration.ofMillis(100));
        Children children = run.start(
                "squares",
                IntStream.range(number, number + CHILDREN)
                        .mapToObj(SQUARE::task)
                        .toList());
        List<Integer> signals = new ArrayList<>();
        for (int i = 0; i < SIGNALS; i++) {
            signals.add(run.await("signal " + i, SIGNAL, Duration.ofHours(1)).orElseThrow());
        }
        try (Connection connection = pool.getConnection()) {
            connection.setAutoCommit(false);
            run.within(connection).step("charge", () -> enter(connection, run, "charge", "effect"));
            Thread.sleep(50); // So that kills also meet transactions that have stored their step.
            connection.commit();
        }
        List<Integer> squares = children.awaitResults(SQUARE);
        plainStep(run, "last");
        return new Report(signals, squares);
    }

    private int square(int number, Run run) throws SQLException {
        plainStep(run, "first");
        plainStep(run, "last");
        return number * number;
    }

    private void lethal(DrillPayload payload, Run run) throws SQLException {
        plainStep(run, "first");
        run.step("parse", () -> {
            HandlerEvent.Type.HALTING.print(run, payload);
            Runtime.getRuntime().halt(137);
        });
    }

    private void plainStep(Run run, String name) throws SQLException {
        run.step(name, () -> {
            try (Connection connection = pool.getConnection()) {
                enter(connection, run, name, "began");
            }
            LockSupport.parkNanos(Duration.ofMillis(150).toNanos());
        });
    }

    private static void enter(Connection connection, Run run, String step, String type) throws SQLException {
        try (PreparedStatement insert =
                connection.prepareStatement("INSERT INTO ledger.step (task_id, step, type) VALUES (?, ?, ?)")) {
            insert.setLong(1, run.taskId());
            insert.setString(2, step);
            insert.setString(3, type);
            insert.execute();
        }
    }
}
