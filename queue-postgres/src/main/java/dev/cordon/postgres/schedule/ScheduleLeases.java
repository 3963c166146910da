package dev.cordon.postgres.schedule;

import dev.cordon.StoreException;
import dev.cordon.postgres.connection.ConnectionSources;
import dev.cordon.postgres.connection.PooledExecutor;
import dev.cordon.postgres.jdbc.SchemaName;
import dev.cordon.spi.schedule.NewSchedule;
import dev.cordon.util.DaemonThreads;
import dev.cordon.util.Units;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shows workers that this queue is open, and which schedules it has declared for that time. It needs no worker of its own,
 * since a node that only enqueues may declare schedules too. The latest declaration applies while its queue is open; after
 * that, a queue that is still open declares its own again.
 */
public final class ScheduleLeases implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(ScheduleLeases.class);
    private static final Duration LEASE = Duration.ofMinutes(1);
    private static final Duration RENEWAL = Duration.ofSeconds(10);

    private static final String RENEW = """
            INSERT INTO cordon.schedule_lease (name, holder, expires_at)
            SELECT unnest(:names::text[]), :holder, now() + :lease::interval
            ON CONFLICT (name, holder) DO UPDATE SET expires_at = excluded.expires_at
            """;

    private static final String TAKE_OVER = """
            UPDATE cordon.schedule_lease SET overridden = holder <> :holder
            WHERE name = ANY (:names::text[]) AND (holder = :holder OR name = ANY (:changed::text[]))
            """;

    /** A schedule that has since been deleted, or declared permanently, is not declared again. */
    private static final String ABANDONED = """
            SELECT name FROM cordon.schedule_lease own WHERE name = ANY (:names::text[]) AND holder = :holder AND overridden
            AND NOT EXISTS (
                    SELECT FROM cordon.schedule_lease WHERE name = own.name AND NOT overridden AND (expires_at > now() OR :afterOutage))
            AND EXISTS (SELECT FROM cordon.declared_schedule WHERE name = own.name AND while_open)
            """;

    private final ConnectionSources sources;
    private final SchemaName schema;
    private final ScheduleChanges changes;
    private final PooledExecutor pooled;
    private final long holder = UUID.randomUUID().getLeastSignificantBits();
    private final Map<String, NewSchedule> declared = new HashMap<>();
    private @Nullable PooledExecutor unpooled;
    private @Nullable ScheduledExecutorService timer;

    /** An outage lets the leases of open queues expire too, so an expired lease counts until they have had time to renew. */
    private long renewalsToWait;

    public ScheduleLeases(ConnectionSources sources, SchemaName schema, ScheduleChanges changes) {
        this.sources = sources;
        this.schema = schema;
        this.changes = changes;
        this.pooled = new PooledExecutor(sources.shared(), schema, RENEWAL);
    }

    /** Declares schedules until this is closed, and returns the names of those that it changed. */
    synchronized Set<String> declare(List<NewSchedule> schedules) {
        Set<String> names = schedules.stream().map(NewSchedule::name).collect(Collectors.toSet());
        Set<String> changed =
                pooled.transaction(handle -> takeOver(handle, names, changes.declare(handle, schedules, true)));
        schedules.forEach(schedule -> declared.put(schedule.name(), schedule));
        if (timer == null) {
            timer = Executors.newSingleThreadScheduledExecutor(
                    task -> DaemonThreads.create("cordon-schedule-leases", task));
            var unused = timer.scheduleWithFixedDelay(
                    this::renewAll, RENEWAL.toSeconds(), RENEWAL.toSeconds(), TimeUnit.SECONDS);
        }
        return changed;
    }

    /** Ends the leases at once, so that a schedule which a deploy removes does not fire under the next release. */
    @Override
    public synchronized void close() {
        if (timer == null) {
            return;
        }
        timer.shutdown();
        timer = null;
        declared.clear();
        try {
            pooled.call(handle -> handle.execute("DELETE FROM cordon.schedule_lease WHERE holder = ?", holder));
        } catch (StoreException e) {
            log.warn("This node's schedules may fire for up to {} more. {}", Units.time(LEASE), e.getMessage());
        }
    }

    private synchronized void renewAll() {
        try {
            // Handlers may use the whole pool for longer than a lease.
            if (unpooled == null) {
                unpooled = new PooledExecutor(sources.unpooled(), schema, RENEWAL);
            }
            List<String> abandoned = unpooled.transaction(handle -> {
                renew(handle, declared.keySet());
                return abandoned(handle, declared.keySet());
            });
            for (String name : abandoned) {
                unpooled.transaction(handle -> declareAgain(handle, name));
            }
            renewalsToWait = Math.max(0, renewalsToWait - 1);
        } catch (RuntimeException | OutOfMemoryError e) {
            // The timer would stop permanently if this threw.
            renewalsToWait = LEASE.dividedBy(RENEWAL);
            log.warn(
                    "This node cannot show that it still declares its schedules, and keeps trying. {}", e.getMessage());
        }
    }

    private List<String> abandoned(Handle handle, Set<String> names) {
        return handle.createQuery(ABANDONED)
                .bindArray("names", String.class, names)
                .bind("holder", holder)
                .bind("afterOutage", renewalsToWait > 0)
                .mapTo(String.class)
                .list();
    }

    /**
     * Checks again with the leases locked, since another queue may have renewed its lease or taken over meanwhile. A worker
     * applies the declaration, since that may have to wait for an application's transaction.
     */
    private Set<String> declareAgain(Handle handle, String name) {
        handle.execute("SELECT FROM cordon.schedule_lease WHERE name = ? ORDER BY holder FOR UPDATE", name);
        if (abandoned(handle, Set.of(name)).isEmpty()) {
            return Set.of();
        }
        NewSchedule own = Objects.requireNonNull(declared.get(name));
        return takeOver(handle, Set.of(name), Declarations.add(handle, List.of(own), true));
    }

    /** Records that this queue's declarations are the latest, and returns those that changed their schedules. */
    private Set<String> takeOver(Handle handle, Set<String> names, Set<String> changed) {
        renew(handle, names);
        handle.createUpdate(TAKE_OVER)
                .bindArray("names", String.class, names)
                .bind("holder", holder)
                .bindArray("changed", String.class, changed)
                .execute();
        return changed;
    }

    private void renew(Handle handle, Set<String> names) {
        handle.createUpdate(RENEW)
                .bindArray("names", String.class, names)
                .bind("holder", holder)
                .bind("lease", LEASE)
                .execute();
    }
}
