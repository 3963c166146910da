package dev.cordon.postgres;

import dev.cordon.StoreException;
import dev.cordon.text.Units;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shows workers that this queue is open, and which schedules it has declared for that time. It needs no worker of its own,
 * since a node that only enqueues may declare schedules too.
 */
final class ScheduleLeases implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(ScheduleLeases.class);
    private static final Duration LEASE = Duration.ofMinutes(1);
    private static final Duration RENEWAL = Duration.ofSeconds(10);

    private static final String RENEW = """
            INSERT INTO cordon.schedule_lease (name, holder, expires_at)
            SELECT unnest(:names::text[]), :holder, now() + :lease::interval
            ON CONFLICT (name, holder) DO UPDATE SET expires_at = excluded.expires_at
            """;

    private final Database database;
    private final long holder = UUID.randomUUID().getLeastSignificantBits();
    private final Set<String> names = new HashSet<>();
    private @Nullable ScheduledExecutorService timer;

    ScheduleLeases(Database database) {
        this.database = database.waitingAtMost(RENEWAL);
    }

    synchronized void hold(String name) {
        renew(Set.of(name));
        names.add(name);
        if (timer == null) {
            timer = Executors.newSingleThreadScheduledExecutor(task -> {
                Thread thread = new Thread(task, "cordon-schedule-leases");
                thread.setDaemon(true);
                return thread;
            });
            var unused = timer.scheduleWithFixedDelay(
                    this::renewAll, RENEWAL.toSeconds(), RENEWAL.toSeconds(), TimeUnit.SECONDS);
        }
    }

    /** Ends the leases at once, so that a schedule which a deploy removes does not fire under the next release. */
    @Override
    public synchronized void close() {
        if (timer == null) {
            return;
        }
        timer.shutdown();
        timer = null;
        names.clear();
        try {
            database.call(handle -> handle.execute("DELETE FROM cordon.schedule_lease WHERE holder = ?", holder));
        } catch (StoreException e) {
            log.warn("This node's schedules may fire for up to {} more. {}", Units.time(LEASE), e.getMessage());
        }
    }

    private synchronized void renewAll() {
        try {
            renew(names);
        } catch (RuntimeException | OutOfMemoryError e) {
            // The timer would stop for good if this threw.
            log.warn(
                    "This node cannot show that it still declares its schedules, and keeps trying. {}", e.getMessage());
        }
    }

    private void renew(Set<String> held) {
        database.call(handle -> handle.createUpdate(RENEW)
                .bindArray("names", String.class, held)
                .bind("holder", holder)
                .bind("lease", LEASE)
                .execute());
    }
}
