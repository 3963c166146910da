package dev.cordon.it.containment;

import com.zaxxer.hikari.HikariDataSource;
import dev.cordon.WorkerBuilder;
import dev.cordon.postgres.PostgresQueue;
import java.time.Duration;
import java.util.Optional;

/** The process that drills kill. Settings that no system property names keep their defaults. */
public final class DrillWorker {
    private DrillWorker() {}

    public static void main(String[] arguments) throws InterruptedException {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(arguments[0]);
        WorkerBuilder worker = PostgresQueue.builder(arguments[0])
                .schema(arguments[1])
                .build()
                .worker()
                .concurrency(Integer.getInteger("slots", 8))
                .handle(
                        DrillJob.WORK.timeout(millis("timeout").orElse(DrillJob.WORK.timeout())),
                        (job, run) -> job.perform(run, pool))
                .handle(
                        Boolean.getBoolean("once") ? DrillJob.OTHER.atMostOnce() : DrillJob.OTHER,
                        (job, run) -> job.perform(run, pool))
                .handle(Increment.KIND, (increment, run) -> increment.apply(pool, arguments[1], run));
        millis("heartbeat").ifPresent(worker::heartbeat);
        millis("lease").ifPresent(worker::lease);
        millis("drain").ifPresent(worker::drainTimeout);
        Optional.ofNullable(Long.getLong("bytes")).ifPresent(worker::maxHeldBytes);
        if (Boolean.getBoolean("batch")) {
            System.exit(worker.runUntilIdle().exitCode());
        }
        worker.start();
    }

    private static Optional<Duration> millis(String property) {
        return Optional.ofNullable(Long.getLong(property)).map(Duration::ofMillis);
    }
}
