package dev.cordon.postgres.store;

import dev.cordon.StoreException;
import dev.cordon.postgres.batch.PostgresBatchStore;
import dev.cordon.postgres.claim.PostgresClaimStore;
import dev.cordon.postgres.connection.ConnectionSource;
import dev.cordon.postgres.connection.PooledExecutor;
import dev.cordon.postgres.connection.WorkerConnection;
import dev.cordon.postgres.containment.PostgresIsolationStore;
import dev.cordon.postgres.jdbc.SchemaName;
import dev.cordon.postgres.run.PostgresHandlerStore;
import dev.cordon.postgres.run.PostgresRunStore;
import dev.cordon.postgres.run.SuccessWriter;
import dev.cordon.postgres.schedule.ScheduleChanges;
import dev.cordon.postgres.schedule.TickCreator;
import dev.cordon.postgres.schema.VersionChecks;
import dev.cordon.postgres.task.TransitionWriter;
import dev.cordon.postgres.upkeep.PostgresUpkeepStore;
import dev.cordon.postgres.worker.PostgresHeartbeatStore;
import dev.cordon.postgres.worker.PostgresPollStore;
import dev.cordon.postgres.worker.PostgresWorkerStore;
import dev.cordon.spi.WorkerSession;
import java.time.Duration;

/**
 * Puts a worker's roles together on its two connections: one for its heartbeat, lock and notifications, and one for
 * everything else.
 */
final class PostgresWorkerSession {
    /** However short the lease, a busy server gets this long to answer. */
    private static final Duration SHORTEST_TIMEOUT = Duration.ofSeconds(3);

    private PostgresWorkerSession() {}

    static WorkerSession open(
            ConnectionSource source, PooledExecutor shared, SchemaName schema, Duration lease, boolean notifications) {
        // A heartbeat that hangs must fail in time for another to be tried within the lease.
        WorkerConnection heartbeat =
                new WorkerConnection(source, schema, atLeastShortest(lease.dividedBy(3)), VersionChecks::requireUsable);
        WorkerConnection work =
                new WorkerConnection(source, schema, atLeastShortest(lease), VersionChecks::requireUsable);
        TransitionWriter transitions = new TransitionWriter(notifications);
        PostgresClaimStore claims = new PostgresClaimStore(work, schema);
        SuccessWriter successes = new SuccessWriter(schema);
        TickCreator ticks = new TickCreator(work, new ScheduleChanges(transitions));
        PostgresHeartbeatStore heartbeats = new PostgresHeartbeatStore(heartbeat, successes, notifications);
        PostgresUpkeepStore upkeep = new PostgresUpkeepStore(work, transitions, ticks);
        WorkerSession session = new WorkerSession(
                heartbeats,
                new PostgresWorkerStore(work, transitions),
                claims,
                new PostgresRunStore(work, successes, transitions),
                new PostgresPollStore(work, ticks, upkeep::hasSlowPromotions),
                new PostgresBatchStore(work, notifications),
                new PostgresIsolationStore(work, claims),
                upkeep,
                new PostgresHandlerStore(
                        shared.waitingAtMost(atLeastShortest(lease)), schema, transitions.notifications()),
                () -> {
                    heartbeats.close();
                    work.close(unused -> {});
                });
        try {
            heartbeat.use(WorkerConnection.Session::direct);
            work.use(WorkerConnection.Session::direct);
            return session;
        } catch (StoreException e) {
            session.close();
            throw new StoreException(
                    "The worker cannot get the two connections that it keeps while it runs. " + e.getMessage(),
                    e.getCause());
        }
    }

    private static Duration atLeastShortest(Duration timeout) {
        return timeout.compareTo(SHORTEST_TIMEOUT) < 0 ? SHORTEST_TIMEOUT : timeout;
    }
}
