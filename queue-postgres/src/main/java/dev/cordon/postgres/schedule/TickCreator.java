package dev.cordon.postgres.schedule;

import static dev.cordon.postgres.schedule.ScheduleTable.texts;

import dev.cordon.Schedule;
import dev.cordon.postgres.connection.WorkerConnection;
import dev.cordon.schedule.FireTimes;
import dev.cordon.spi.UpkeepStore.Outcome;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.schedule.Firing;
import dev.cordon.spi.schedule.StoredSchedule;
import dev.cordon.util.Printable;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.Query;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes ticks. A schedule advances in the transaction that makes its tick, so two workers cannot both fire it. */
public final class TickCreator {
    private static final Logger log = LoggerFactory.getLogger(TickCreator.class);
    private static final int FIRED_AT_ONCE = 1000;
    private static final int APPLIED_AT_ONCE = 1000;

    /** Applying or firing a schedule copies its payload, so a transaction takes no more schedules once it has this much. */
    private static final long BYTES_AT_ONCE = 16L << 20;

    /** How soon to try again when other transactions have locked every schedule that is due or has changed. */
    private static final Duration WHILE_LOCKED = Duration.ofMillis(250);

    /** Walks schedule_by_timing, skipping locked rows. */
    private static final String LOCK_MISTIMED = """
            SELECT name, extract(epoch FROM timed_at - now()) AS step FROM cordon.mistimed_schedule
            WHERE cron_and_zone <> ALL (:unreadable::text[]) LIMIT :limit FOR UPDATE SKIP LOCKED
            """;

    private static final String NEXT_DUE =
            "SELECT seconds FROM cordon.next_firing(:queues::text[], :kinds::text[], :unreadable::text[])";

    /** Walks the primary key of the pending changes. */
    private static final String TO_APPLY = """
            SELECT name FROM (
                SELECT name, sum(bytes) OVER (ORDER BY name) - bytes AS bytes_before FROM (
                    SELECT name, coalesce(max(length(payload)), 0) AS bytes FROM cordon.declaration WHERE name > ''
                    GROUP BY name ORDER BY name LIMIT :limit) pending
            ) counted WHERE bytes_before < :bytes
            """;

    /** Walks schedule_by_time for each kind and queue, skipping locked rows, and returns those that have been due longest. */
    private static final String LOCK_DUE = """
            SELECT name FROM (
                SELECT name, sum(bytes) OVER (ROWS UNBOUNDED PRECEDING) - bytes AS bytes_before FROM (
                    SELECT due.name FROM cordon.free_kind k, unnest(cordon.free_queues(:queues)) AS q (queue), LATERAL (
                        SELECT name, due_at FROM cordon.fireable_schedule
                        WHERE kind = k.name AND queue = q.queue AND due_at <= now() AND cron_and_zone <> ALL (:unreadable::text[])
                        ORDER BY due_at LIMIT :limit FOR UPDATE SKIP LOCKED
                    ) due WHERE k.name = ANY (:kinds::text[]) ORDER BY due_at, due.name LIMIT :limit
                ) oldest, LATERAL (SELECT length(payload) AS bytes FROM cordon.schedule WHERE name = oldest.name OFFSET 0) sized
            ) counted WHERE bytes_before < :bytes
            """;

    /**
     * A tick starts out waiting, where any lane and cool-down that it inherits can be expressed. Ids are given in the order of
     * the names. Each schedule's values are looked up in maps, for the reason that {@link ScheduleTable} gives.
     */
    private static final String FIRE = """
            WITH fired AS (
                UPDATE cordon.schedule
                SET task_id = ((SELECT jsonb_object_agg(given, nextval('cordon.task_id')) FROM unnest(:names::text[]) given) ->> name)::bigint,
                    next_at = ((SELECT jsonb_object(:names::text[], :next::text[])) ->> name)::timestamptz,
                    last_fire_time = ((SELECT jsonb_object(:names::text[], :fireTimes::text[])) ->> name)::timestamptz,
                    triggered_at = NULL, revised = false, timed_at = now()
                WHERE name = ANY (:names::text[])
                RETURNING name, task_id, last_fire_time, queue, kind, priority, flow_key, payload,
                          lane, suspicion, interruptions, cools_until, trouble
            ), stored AS (
                INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, schedule, fire_time, flow_key, payload)
                SELECT task_id, now(), length(payload), priority, queue, kind, name, last_fire_time, flow_key, payload FROM fired
            )
            INSERT INTO cordon.waiting
                (task_id, run_at, suspicion, payload_bytes, interruptions, priority, lane, reason, queue, kind, trouble, flow)
            SELECT task_id, greatest(now(), cools_until), suspicion, length(payload), interruptions, priority,
                   CASE WHEN name = ANY (:suspects::text[]) THEN 'alone' ELSE lane END,
                   CASE WHEN cools_until > now() THEN 'quarantine' ELSE 'delay' END, queue, kind, trouble, cordon.flow(flow_key)
            FROM fired
            """;

    /** A tick that waits keeps its schedule from firing, so it is moved too. */
    private static final String RETIME = """
            WITH retimed AS (
                UPDATE cordon.schedule SET next_at = :next, timed_at = now(), triggered_at = triggered_at - :step::interval
                WHERE name = :name RETURNING task_id
            )
            UPDATE cordon.waiting SET run_at = run_at - :step::interval
            WHERE task_id = (SELECT task_id FROM cordon.waiting WHERE task_id = (TABLE retimed) FOR UPDATE SKIP LOCKED)
            """;

    private final WorkerConnection connection;
    private final ScheduleChanges changes;

    /**
     * The timings that this JVM cannot read, each as an expression and a zone. Their schedules are left to other
     * workers.
     */
    private final Set<String> unreadable = new HashSet<>();

    public TickCreator(WorkerConnection connection, ScheduleChanges changes) {
        this.connection = connection;
        this.changes = changes;
    }

    public Outcome fire(Scope scope, Function<StoredSchedule, Firing> rule) {
        Optional<Duration> nextDue = connection.call(handle -> nextDue(handle, scope));
        if (nextDue.filter(due -> due.compareTo(Duration.ZERO) <= 0).isEmpty()) {
            return new Outcome(0, nextDue);
        }
        int applied = applyPendingChanges();
        return connection.transaction(handle -> {
            int retimed = retime(handle, scope);
            List<StoredSchedule> due = lockDue(handle, scope);
            int fired = fire(handle, due, rule);
            boolean idle = applied + retimed + due.size() == 0;
            return new Outcome(
                    applied + fired,
                    nextDue(handle, scope)
                            .map(next -> idle && next.compareTo(Duration.ZERO) <= 0 ? WHILE_LOCKED : next));
        });
    }

    private int applyPendingChanges() {
        List<String> names = connection.call(handle -> handle.createQuery(TO_APPLY)
                .bind("limit", APPLIED_AT_ONCE)
                .bind("bytes", BYTES_AT_ONCE)
                .mapTo(String.class)
                .list());
        if (names.isEmpty()) {
            return 0;
        }
        ScheduleChanges.Applied applied = connection.transaction(handle -> changes.applyUnlocked(handle, names));
        return names.size() - applied.skipped().size();
    }

    /** Corrects the schedules whose next time was computed before the clock was set back, and returns how many. */
    private int retime(Handle handle, Scope scope) {
        record Mistimed(String name, Duration step) {}
        Map<String, Duration> steps = query(handle, LOCK_MISTIMED, scope)
                .bind("limit", FIRED_AT_ONCE)
                .mapTo(Mistimed.class)
                .collectToMap(Mistimed::name, Mistimed::step);
        try (PreparedBatch batch = handle.prepareBatch(RETIME)) {
            for (StoredSchedule schedule : readable(handle, steps.keySet())) {
                Duration step =
                        Objects.requireNonNull(steps.get(schedule.status().name()));
                batch.bind("name", schedule.status().name())
                        .bind("step", step)
                        .bindByType(
                                "next", FireTimes.afterStepBack(schedule, step).orElse(null), Instant.class)
                        .add();
            }
            return batch.execute().length;
        }
    }

    private Optional<Duration> nextDue(Handle handle, Scope scope) {
        return query(handle, NEXT_DUE, scope).mapTo(Duration.class).findOne();
    }

    private List<StoredSchedule> lockDue(Handle handle, Scope scope) {
        return readable(
                handle,
                query(handle, LOCK_DUE, scope)
                        .bind("limit", FIRED_AT_ONCE)
                        .bind("bytes", BYTES_AT_ONCE)
                        .mapTo(String.class)
                        .list());
    }

    private List<StoredSchedule> readable(Handle handle, Collection<String> names) {
        return ScheduleTable.read(handle, names).stream()
                .filter(this::checkReadable)
                .toList();
    }

    private static int fire(Handle handle, List<StoredSchedule> due, Function<StoredSchedule, Firing> rule) {
        Map<String, Firing> fired = new LinkedHashMap<>();
        Map<String, Optional<Instant>> skipped = new HashMap<>();
        for (StoredSchedule schedule : due) {
            Firing firing = rule.apply(schedule);
            if (firing.fireTime().isPresent()) {
                fired.put(schedule.status().name(), firing);
            } else {
                skipped.put(schedule.status().name(), firing.next());
            }
        }
        ScheduleTable.setNextTimes(handle, skipped);
        return fired.isEmpty() ? 0 : makeTicks(handle, fired);
    }

    private static int makeTicks(Handle handle, Map<String, Firing> byName) {
        List<String> suspects = byName.entrySet().stream()
                .filter(each -> each.getValue().suspect())
                .map(Map.Entry::getKey)
                .toList();
        return handle.createUpdate(FIRE)
                .bindArray("names", String.class, byName.keySet())
                .bind("next", texts(byName.values(), firing -> firing.next().orElse(null)))
                .bind(
                        "fireTimes",
                        texts(byName.values(), firing -> firing.fireTime().orElseThrow()))
                .bindArray("suspects", String.class, suspects)
                .execute();
    }

    private boolean checkReadable(StoredSchedule schedule) {
        if (schedule.status().schedule().timing() instanceof Schedule.Unreadable timing) {
            unreadable.add(timing.expression() + " " + timing.zone());
            log.error(
                    "This worker cannot fire schedule {}, since its JVM cannot read {} in the zone {}. It leaves it to other workers.",
                    Printable.quoted(schedule.status().name()),
                    Printable.quoted(timing.expression()),
                    Printable.quoted(timing.zone()));
            return false;
        }
        return true;
    }

    /**
     * Creates a query with the {@code :queues} and {@code :kinds} of a scope, and the timings that are {@code
     * :unreadable} here.
     */
    public Query query(Handle handle, String sql, Scope scope) {
        return handle.createQuery(sql).bindMethods(scope).bindArray("unreadable", String.class, unreadable);
    }
}
