package dev.cordon.postgres;

import dev.cordon.StoreException;
import dev.cordon.spi.BatchStore;
import dev.cordon.spi.ClaimStore;
import dev.cordon.spi.HandlerStore;
import dev.cordon.spi.IsolationStore;
import dev.cordon.spi.PollStore;
import dev.cordon.spi.RunStore;
import dev.cordon.spi.UpkeepStore;
import dev.cordon.spi.WorkerSession;
import dev.cordon.spi.WorkerStore;
import java.time.Duration;

/** A worker's two connections: one for its heartbeat, lock and notifications, and one for everything else. */
record PostgresSession(
        PostgresPresence heartbeats,
        WorkerStore workers,
        ClaimStore claims,
        RunStore runs,
        PollStore polls,
        BatchStore batches,
        IsolationStore isolation,
        UpkeepStore upkeep,
        HandlerStore handlers,
        Line work)
        implements WorkerSession {

    /** However short the lease, a busy server gets this long to answer. */
    private static final Duration SHORTEST_TIMEOUT = Duration.ofSeconds(3);

    static PostgresSession open(Source source, Database shared, Schema schema, Duration lease, boolean notifications) {
        // A heartbeat that hangs must fail in time for another to be tried within the lease.
        Line pulse = new Line(source, schema, atLeastShortest(lease.dividedBy(3)));
        Line work = new Line(source, schema, atLeastShortest(lease));
        Mover mover = new Mover(notifications);
        Claims claims = new Claims(work, schema);
        Successes successes = new Successes(schema);
        Firings firings = new Firings(work, new Declarations(schema, mover));
        PostgresSession session = new PostgresSession(
                new PostgresPresence(pulse, successes, notifications),
                new PostgresRoster(work, mover),
                claims,
                new PostgresRunStore(work, successes, mover),
                new Surveys(work, firings),
                new PostgresBatches(work, notifications),
                new PostgresIsolation(work, claims),
                new PostgresUpkeep(work, mover, firings),
                new PostgresRunWrites(shared.waitingAtMost(atLeastShortest(lease)), schema),
                work);
        try {
            pulse.use(Line.Link::direct);
            work.use(Line.Link::direct);
            return session;
        } catch (StoreException e) {
            session.close();
            throw new StoreException(
                    "The worker cannot get the two connections that it keeps while it runs. " + e.getMessage(),
                    e.getCause());
        }
    }

    @Override
    public void close() {
        heartbeats.close();
        work.close(link -> {});
    }

    private static Duration atLeastShortest(Duration timeout) {
        return timeout.compareTo(SHORTEST_TIMEOUT) < 0 ? SHORTEST_TIMEOUT : timeout;
    }
}
