package dev.cordon.postgres.schedule;

import dev.cordon.Schedule;
import dev.cordon.postgres.connection.WorkerConnection;
import dev.cordon.postgres.jdbc.Sql;
import dev.cordon.schedule.FireTimes;
import dev.cordon.spi.UpkeepStore.Outcome;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.schedule.Firing;
import dev.cordon.spi.schedule.StoredSchedule;
import dev.cordon.util.Printable;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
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
    private static final int FIRED_AT_ONCE = 200;
    private static final int APPLIED_AT_ONCE = 50;

    /** How soon to try again when other transactions have locked every schedule that is due or has changed. */
    private static final Duration WHILE_LOCKED = Duration.ofMillis(250);

    /** The schedules that this worker can read. It leaves the others to workers whose JVMs know their zones. */
    private static final String READABLE = "concat_ws(' ', cron, zone) <> ALL (:unreadable::text[])";

    /** An orphan fires only when it is triggered. */
    private static final String MAY_FIRE =
            READABLE + " AND (NOT while_open OR triggered_at IS NOT NULL OR cordon.is_leased(name))";

    /** The schedules whose next time was worked out before the clock was set back. Walks schedule_by_timing. */
    private static final String SET_BACK =
            "FROM cordon.schedule WHERE timed_at > statement_timestamp() + interval '1 second' AND NOT removed AND "
                    + READABLE;

    /**
     * The seconds until this worker can adopt a declaration, correct a schedule's time or fire it. It reads one entry of schedule_by_time for
     * each kind and queue, however many schedules there are.
     */
    public static final String NEXT_DUE = """
            SELECT CASE WHEN EXISTS (SELECT FROM cordon.declaration WHERE name > '') OR EXISTS (SELECT %s) THEN 0
                        ELSE extract(epoch FROM min(due_at) - now()) END AS next_due
            FROM cordon.free_kind k, unnest(cordon.free_queues(:queues)) AS q (queue), LATERAL (
                SELECT due_at FROM cordon.schedule
                WHERE kind = k.name AND queue = q.queue AND due_at IS NOT NULL AND %s
                ORDER BY due_at LIMIT 1
            ) head WHERE k.name = ANY (:kinds::text[])
            """.formatted(SET_BACK, MAY_FIRE);

    /** Walks schedule_by_time, skipping locked rows. */
    private static final String DUE = "SELECT " + ScheduleTable.COLUMNS + """
            FROM (
                SELECT head.* FROM cordon.free_kind k, unnest(cordon.free_queues(:queues)) AS q (queue), LATERAL (
                    SELECT * FROM cordon.schedule
                    WHERE kind = k.name AND queue = q.queue AND due_at <= now() AND %s
                    ORDER BY due_at LIMIT :limit FOR UPDATE SKIP LOCKED
                ) head WHERE k.name = ANY (:kinds::text[])
            ) due
            """.formatted(MAY_FIRE);

    /** A tick starts out waiting, where any lane and cool-down that it inherits can be expressed. */
    private static final String FIRE = """
            WITH fired AS (
                UPDATE cordon.schedule
                SET task_id = nextval('cordon.task_id'), next_at = :next, triggered_at = NULL, last_fire_time = :fireTime,
                    revised = false, timed_at = now()
                WHERE name = :name
                RETURNING name, task_id, last_fire_time, queue, kind, priority, flow_key, payload,
                          lane, suspicion, interruptions, cools_until, trouble
            ), stored AS (
                INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, schedule, fire_time, flow_key, payload)
                SELECT task_id, now(), length(payload), priority, queue, kind, name, last_fire_time, flow_key, payload FROM fired
            )
            INSERT INTO cordon.waiting
                (task_id, run_at, suspicion, payload_bytes, interruptions, priority, lane, reason, queue, kind, trouble, flow)
            SELECT task_id, greatest(now(), cools_until), suspicion, length(payload), interruptions, priority,
                   CASE WHEN :suspect THEN 'alone' ELSE lane END,
                   CASE WHEN cools_until > now() THEN 'quarantine' ELSE 'delay' END, queue, kind, trouble, cordon.flow(flow_key)
            FROM fired
            """;

    private static final String SKIP =
            "UPDATE cordon.schedule SET next_at = :next, timed_at = now() WHERE name = :name";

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

    /** The timings that this JVM cannot read, as an expression and a zone. A schedule that is repaired has another. */
    private final Set<String> unreadable = new HashSet<>();

    public TickCreator(WorkerConnection connection, ScheduleChanges changes) {
        this.connection = connection;
        this.changes = changes;
    }

    public Outcome fire(Scope scope, Function<StoredSchedule, Firing> rule) {
        Optional<Duration> nextDue = connection.statement(handle -> nextDue(handle, scope));
        if (nextDue.filter(due -> due.compareTo(Duration.ZERO) <= 0).isEmpty()) {
            return new Outcome(0, nextDue);
        }
        int adopted = applyPendingChanges();
        return connection.transaction(handle -> {
            int retimed = retime(handle, scope);
            List<StoredSchedule> due = lockDue(handle, scope);
            int fired = fire(handle, due, rule);
            boolean idle = adopted + retimed + due.size() == 0;
            return new Outcome(
                    adopted + fired,
                    nextDue(handle, scope)
                            .map(next -> idle && next.compareTo(Duration.ZERO) <= 0 ? WHILE_LOCKED : next));
        });
    }

    private int applyPendingChanges() {
        List<String> names = connection.statement(handle -> ScheduleChanges.pending(handle, "", APPLIED_AT_ONCE));
        return (int) names.stream()
                .filter(name -> connection.transaction(handle -> changes.applyPendingIfUnlocked(handle, name)))
                .count();
    }

    private int retime(Handle handle, Scope scope) {
        record SetBack(StoredSchedule schedule, Duration step) {}
        List<SetBack> found = query(
                        handle,
                        "SELECT extract(epoch FROM timed_at - now()) AS step, " + ScheduleTable.COLUMNS + SET_BACK
                                + " LIMIT :limit FOR UPDATE SKIP LOCKED",
                        scope)
                .bind("limit", FIRED_AT_ONCE)
                .map((row, context) -> new SetBack(ScheduleTable.read(row, context), Sql.seconds(row, "step")))
                .filter(row -> checkReadable(row.schedule()))
                .list();
        try (PreparedBatch batch = handle.prepareBatch(RETIME)) {
            found.forEach(row -> batch.bind("name", row.schedule().status().name())
                    .bind("step", row.step())
                    .bindByType(
                            "next",
                            FireTimes.afterStepBack(row.schedule(), row.step()).orElse(null),
                            Instant.class)
                    .add());
            batch.execute();
        }
        return found.size();
    }

    private Optional<Duration> nextDue(Handle handle, Scope scope) {
        return query(handle, NEXT_DUE, scope)
                .map((row, context) -> Sql.optionalSeconds(row, "next_due"))
                .one();
    }

    private List<StoredSchedule> lockDue(Handle handle, Scope scope) {
        return query(handle, DUE, scope)
                .bind("limit", FIRED_AT_ONCE)
                .map(ScheduleTable::read)
                .filter(this::checkReadable)
                .list();
    }

    private static int fire(Handle handle, List<StoredSchedule> due, Function<StoredSchedule, Firing> rule) {
        try (PreparedBatch fired = handle.prepareBatch(FIRE);
                PreparedBatch skipped = handle.prepareBatch(SKIP)) {
            for (StoredSchedule schedule : due) {
                Firing firing = rule.apply(schedule);
                (firing.fireTime().isPresent() ? fired : skipped)
                        .bind("name", schedule.status().name())
                        .bindByType("fireTime", firing.fireTime().orElse(null), Instant.class)
                        .bind("suspect", firing.suspect())
                        .bindByType("next", firing.next().orElse(null), Instant.class)
                        .add();
            }
            skipped.execute();
            return fired.execute().length;
        }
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

    /** For a statement that holds {@link #NEXT_DUE}, or otherwise leaves the unreadable schedules out. */
    public Query query(Handle handle, String sql, Scope scope) {
        return Sql.query(handle, sql, scope).bindArray("unreadable", String.class, unreadable);
    }
}
