package dev.cordon.it.fault.support;

import dev.cordon.Backoff;
import dev.cordon.KeyOrder;
import dev.cordon.Run;
import dev.cordon.TaskKind;
import dev.cordon.WorkQueue;
import dev.cordon.WorkerBuilder;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;

/**
 * The payload of the tasks that {@code FlowDrill} adds to the load.
 *
 * @param spawns whether it adds a task to its batch, in the transaction that completes it
 */
public record FlowPayload(String batch, int millis, boolean failsOnce, boolean spawns) {
    static final int MAX_RUNNING = 3;
    static final int MAX_RUNNING_PER_KEY = 2;
    static final int RATE = 6;
    static final int RATE_PER_KEY = 2;

    /** For the tasks that are spawned and the follow-ups, which have no limits. */
    static final TaskKind<FlowPayload> SPAWNED = kind("spawned");

    public static final TaskKind<FlowPayload> FOLLOW_UP = kind("follow-up");

    /** One kind for each rule, so that no limit hides another. Each limit is {@code slack} more than the checks allow. */
    public static List<TaskKind<FlowPayload>> kinds(int slack) {
        return List.of(
                kind("capped").maxRunning(MAX_RUNNING + slack),
                kind("capped-per-key").maxRunningPerKey(MAX_RUNNING_PER_KEY + slack),
                kind("paced").rateLimit(RATE + slack, Duration.ofSeconds(1)),
                kind("paced-per-key").rateLimitPerKey(RATE_PER_KEY + slack, Duration.ofSeconds(1)),
                kind("ordered").order(KeyOrder.STRICT));
    }

    static void handleOn(WorkerBuilder worker, int slack, WorkQueue queue, DataSource pool) {
        kinds(slack).forEach(kind -> worker.handle(kind, (payload, run) -> payload.perform(run, queue, pool)));
        worker.concurrency(16)
                .handle(SPAWNED, (payload, run) -> Thread.sleep(payload.millis))
                .handle(FOLLOW_UP, (payload, run) -> {});
    }

    private static TaskKind<FlowPayload> kind(String name) {
        return TaskKind.of(name, FlowPayload.class).backoff(Backoff.fixed(Duration.ofMillis(300)));
    }

    private void perform(Run run, WorkQueue queue, DataSource pool)
            throws InterruptedException, IOException, SQLException {
        Thread.sleep(millis);
        if (failsOnce && run.attempt() == 1) {
            throw new IOException("Not this time");
        }
        if (spawns) {
            try (Connection connection = pool.getConnection()) {
                connection.setAutoCommit(false);
                queue.within(connection).enqueue(SPAWNED.task(this).inBatch(batch));
                run.within(connection).complete();
                connection.commit();
            }
        }
    }
}
