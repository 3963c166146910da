package dev.cordon.it.fault;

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
 * The process that the drills strike. Its handler is as stubborn as a handler can be: it sleeps through interrupts and
 * goes on writing after a refusal, so that only the fence stands between a stale run and the database.
 */
public final class ChoreWorker {
    private final DataSource pool;

    private ChoreWorker(DataSource pool) {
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
        ChoreWorker chores = new ChoreWorker(pool);

        PoisonPolicy poison = PoisonPolicy.defaults();
        poison = poison.quarantineAfterFailures(Integer.getInteger("failures", poison.quarantineAfterFailures()));
        WorkQueue queue = PostgresQueue.builder(url).build();
        WorkerBuilder worker = queue.worker();
        List<TaskKind<Chore>> kinds = Boolean.getBoolean("idle")
                ? List.of(TaskKind.of("never-enqueued", Chore.class))
                : List.of(Chore.SLOW.poison(poison), Chore.QUICK, Chore.ONCE, Chore.RATED);
        kinds.forEach(kind -> worker.handle(kind, chores::handle));
        Optional.ofNullable(Integer.getInteger("concurrency")).ifPresent(worker::concurrency);
        Optional.ofNullable(Long.getLong("heartbeat")).map(Duration::ofMillis).ifPresent(worker::heartbeat);
        Optional.ofNullable(Long.getLong("lease")).map(Duration::ofMillis).ifPresent(worker::lease);
        Optional.ofNullable(Integer.getInteger("slack"))
                .ifPresent(slack -> Errand.handleOn(worker, slack, queue, pool));
        worker.start();
    }

    private void handle(Chore chore, Run run) throws IOException, SQLException {
        Remark.Type.STARTED.print(run, chore);
        try {
            perform(chore, run);
        } finally {
            Remark.Type.ENDED.print(run, chore);
        }
    }

    private void perform(Chore chore, Run run) throws IOException, SQLException {
        for (int i = 0; i < 6000 && !chore.until().isEmpty() && Files.notExists(Path.of(chore.until())); i++) {
            sleepThroughInterrupts(50);
        }
        sleepThroughInterrupts(chore.millis());
        switch (chore.act()) {
            case RETURN, RETURN_ONCE, RETURN_RATED -> {}
            case COMMIT -> commit(chore, run);
            case FAIL_ONCE -> {
                if (run.attempt() == 1) {
                    throw new IOException("Not this time");
                }
            }
            case FAIL_ALWAYS -> throw new IOException("Never");
            case HALT -> {
                Remark.Type.HALTING.print(run, chore);
                Runtime.getRuntime().halt(137);
            }
        }
        Remark.Type.WORKED.print(run, chore);
    }

    private void commit(Chore chore, Run run) throws SQLException {
        String name = Entry.nameOf(chore, run);
        tryFenced(chore, run, () -> run.checkpoint(name));
        try (Connection connection = pool.getConnection()) {
            connection.setAutoCommit(false);
            Ledger.writeEffect(connection, run.taskId(), name);
            Remark.Type.WORKED.print(run, chore);
            tryFenced(chore, run, run.within(connection)::complete);
            sleepThroughInterrupts(20); // So that faults also meet transactions that have passed the fence.
            connection.commit();
        }
    }

    private static void tryFenced(Chore chore, Run run, Runnable write) {
        try {
            write.run();
        } catch (CancellationException refused) {
            Remark.Type.REFUSED.print(run, chore);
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
