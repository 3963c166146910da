package dev.cordon.it.fault.support;

import com.zaxxer.hikari.HikariDataSource;
import dev.cordon.PoisonPolicy;
import dev.cordon.Run;
import dev.cordon.TaskKind;
import dev.cordon.WorkQueue;
import dev.cordon.WorkerBuilder;
import dev.cordon.postgres.PostgresQueue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;

/**
 * The worker process of the fault drills. Its handler sleeps through interrupts and goes on writing after a refusal, so
 * that only the fence keeps a stale run from changing the database.
 */
public final class FaultDrillWorker {
    private final DataSource pool;

    private FaultDrillWorker(DataSource pool) {
        this.pool = pool;
    }

    /** Takes the JDBC URL. Settings that no system property names keep their defaults. */
    public static void main(String[] arguments) {
        // PgBouncer tracks a client's name reliably only if it comes with the login, which takes a known server
        // version.
        String url = arguments[0] + "&assumeMinServerVersion=14&ApplicationName="
                + ProcessHandle.current().pid();
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url + "&prepareThreshold=0&socketTimeout=5");
        pool.setMaximumPoolSize(3);
        pool.setConnectionTimeout(5000);
        pool.setValidationTimeout(1000);
        FaultDrillWorker handler = new FaultDrillWorker(pool);

        PoisonPolicy poison = PoisonPolicy.defaults();
        poison = poison.quarantineAfterFailures(Integer.getInteger("failures", poison.quarantineAfterFailures()));
        WorkQueue queue = PostgresQueue.builder(url).build();
        WorkerBuilder worker = queue.worker();
        List<TaskKind<DrillPayload>> kinds = Boolean.getBoolean("idle")
                ? List.of(TaskKind.of("never-enqueued", DrillPayload.class))
                : List.of(DrillPayload.SLOW.poison(poison), DrillPayload.QUICK, DrillPayload.ONCE, DrillPayload.RATED);
        kinds.forEach(kind -> worker.handle(kind, handler::handle));
        Optional.ofNullable(Integer.getInteger("concurrency")).ifPresent(worker::concurrency);
        Optional.ofNullable(Long.getLong("heartbeat")).map(Duration::ofMillis).ifPresent(worker::heartbeat);
        Optional.ofNullable(Long.getLong("lease")).map(Duration::ofMillis).ifPresent(worker::lease);
        Optional.ofNullable(Integer.getInteger("slack"))
                .ifPresent(slack -> FlowPayload.handleOn(worker, slack, queue, pool));
        if (Boolean.getBoolean("steps")) {
            new StepHandlers(pool).handleOn(worker);
        }
        worker.start();
    }

    private void handle(DrillPayload payload, Run run) throws IOException, SQLException {
        HandlerEvent.Type.STARTED.print(run, payload);
        try {
            perform(payload, run);
        } finally {
            HandlerEvent.Type.ENDED.print(run, payload);
        }
    }

    private void perform(DrillPayload payload, Run run) throws IOException, SQLException {
        for (int i = 0; i < 6000 && !payload.until().isEmpty() && Files.notExists(Path.of(payload.until())); i++) {
            sleepThroughInterrupts(50);
        }
        sleepThroughInterrupts(payload.millis());
        switch (payload.act()) {
            case RETURN, RETURN_ONCE, RETURN_RATED -> {}
            case COMMIT -> commit(payload, run);
            case FAIL_ONCE -> {
                if (run.attempt() == 1) {
                    throw new IOException("Not this time");
                }
            }
            case FAIL_ALWAYS -> throw new IOException("Never");
            case HALT -> {
                HandlerEvent.Type.HALTING.print(run, payload);
                Runtime.getRuntime().halt(137);
            }
        }
        HandlerEvent.Type.WORKED.print(run, payload);
    }

    private void commit(DrillPayload payload, Run run) throws SQLException {
        String name = LedgerEntry.nameOf(payload, run);
        tryFenced(payload, run, () -> run.checkpoint(name));
        try (Connection connection = pool.getConnection()) {
            connection.setAutoCommit(false);
            DrillLedger.writeEffect(connection, run.taskId(), name);
            HandlerEvent.Type.WORKED.print(run, payload);
            tryFenced(payload, run, run.within(connection)::complete);
            sleepThroughInterrupts(20); // So that faults also meet transactions that have passed the fence.
            connection.commit();
        }
    }

    private static void tryFenced(DrillPayload payload, Run run, Runnable write) {
        try {
            write.run();
        } catch (CancellationException refused) {
            HandlerEvent.Type.REFUSED.print(run, payload);
        }
    }

    private static void sleepThroughInterrupts(int millis) {
        long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        while (end - System.nanoTime() > 0) {
            LockSupport.parkNanos(end - System.nanoTime());
            Thread.interrupted();
        }
    }
}
