package dev.cordon.postgres.schedule;

import static dev.cordon.postgres.schedule.ScheduleTable.texts;

import dev.cordon.Schedule;
import dev.cordon.ScheduleStatus;
import dev.cordon.postgres.jdbc.SessionSettings;
import dev.cordon.postgres.schedule.Declarations.Pending;
import dev.cordon.postgres.task.TransitionWriter;
import dev.cordon.schedule.FireTimes;
import dev.cordon.spi.ScheduleStore.Change;
import dev.cordon.spi.schedule.NewSchedule;
import dev.cordon.spi.schedule.StoredSchedule;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/**
 * Applies {@linkplain Declarations pending changes} to schedules, in a short transaction of Cordon's own. Each statement
 * serves all of the schedules. A transaction that changes several skips those that are locked: workers lock the schedules
 * of ticks in any order, so waiting could deadlock. It does wait for a transaction that is creating one of them.
 */
public record ScheduleChanges(TransitionWriter transitions) {
    /** The tables may have grown faster than their statistics, and compiling a statement takes longer than running it. */
    private static final Map<String, String> BY_INDEX = Map.of("enable_seqscan", "off", "jit", "off");

    /** Returns the names of which another transaction has locked a pending change or the schedule, and locks the other schedules. */
    private static final String TRY_LOCK_SCHEDULES = """
            SELECT name FROM unnest(:names::text[], :locked::text[]::bigint[]) AS wanted (name, locked)
            WHERE CASE WHEN locked <> (SELECT count(*) FROM cordon.declaration WHERE name = wanted.name) THEN true
                       WHEN locked > 0 AND EXISTS (SELECT FROM cordon.schedule WHERE name = wanted.name OFFSET 0)
                       THEN NOT EXISTS (SELECT FROM cordon.schedule WHERE name = wanted.name FOR UPDATE SKIP LOCKED) END
            """;

    /**
     * Writes only if something differs, and copies the payload within the server. A removed schedule keeps only its tick.
     * Two transactions that create the same schedules insert them in the same order.
     */
    private static final String COPY = """
            INSERT INTO cordon.schedule AS s
                (name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload, while_open)
            SELECT name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload, while_open
            FROM cordon.declaration WHERE name = ANY (:names::text[]) AND id + 0 = ANY (:ids) ORDER BY name
            ON CONFLICT (name) DO UPDATE
            SET timing = excluded.timing, period = excluded.period, cron = excluded.cron, zone = excluded.zone,
                spread = excluded.spread, catch_up = excluded.catch_up,
                queue = excluded.queue, kind = excluded.kind, priority = excluded.priority,
                flow_key = excluded.flow_key, payload = excluded.payload,
                revised = s.revised OR (s.queue, s.kind, s.priority, s.flow_key, s.payload)
                    IS DISTINCT FROM (excluded.queue, excluded.kind, excluded.priority, excluded.flow_key, excluded.payload),
                removed = false, while_open = excluded.while_open
            WHERE s.removed OR s.while_open <> excluded.while_open
                OR (s.timing, s.period, s.cron, s.zone, s.spread, s.catch_up, s.queue, s.kind, s.priority, s.flow_key, s.payload)
                IS DISTINCT FROM (excluded.timing, excluded.period, excluded.cron, excluded.zone, excluded.spread,
                    excluded.catch_up, excluded.queue, excluded.kind, excluded.priority, excluded.flow_key, excluded.payload)
            RETURNING name
            """;

    /** A schedule that this JVM cannot read is left due and without a time, for a worker that can. */
    private static final String LEAVE_UNTIMED =
            "UPDATE cordon.schedule SET next_at = now(), timed_at = NULL WHERE name = ANY (:names::text[])";

    private static final String PAUSE = "UPDATE cordon.schedule SET paused = true WHERE name = ANY (:names::text[])";

    private static final String RESUME = "UPDATE cordon.schedule SET paused = false WHERE name = ANY (:names::text[])";

    private static final String TRIGGER =
            "UPDATE cordon.schedule SET triggered_at = coalesce(triggered_at, now()) WHERE name = ANY (:names::text[])";

    private static final String REMOVE = """
            UPDATE cordon.schedule
            SET removed = true, paused = false, triggered_at = NULL, last_fire_time = NULL, last_ended_at = NULL
            WHERE name = ANY (:names::text[])
            """;

    private static final String DELETE =
            "DELETE FROM cordon.schedule WHERE name = ANY (:names::text[]) AND task_id IS NULL";

    /**
     * @param changed the schedules that a declaration changed
     * @param skipped the schedules whose changes are still pending, since another transaction has a lock that they need
     */
    record Applied(Set<String> changed, Set<String> skipped) {}

    /**
     * Adds declarations, applies them, and returns the names of the schedules that they change. Among several, those
     * that another transaction has locked stay pending. Calls for several take turns, so that each sees what the last declared.
     */
    Set<String> declare(Handle handle, List<NewSchedule> declared, boolean whileOpen) {
        if (declared.size() > 1) {
            handle.execute("SELECT pg_advisory_xact_lock('cordon.declaration'::regclass::oid::integer, 0)");
        }
        Set<String> added = Declarations.add(handle, declared, whileOpen);
        List<String> names = declared.stream().map(NewSchedule::name).toList();
        Applied applied = names.size() == 1 ? applyWaiting(handle, names.get(0)) : applyUnlocked(handle, names);
        return added.stream()
                .filter(name ->
                        applied.changed().contains(name) || applied.skipped().contains(name))
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Applies one schedule's changes, once it has their locks. */
    Applied applyWaiting(Handle handle, String name) {
        List<Pending> pending = Declarations.lock(handle, name);
        if (pending.isEmpty()) {
            return new Applied(Set.of(), Set.of());
        }
        CurrentTicks.lockIfWaiting(handle, name);
        return new Applied(apply(handle, List.of(pending)), Set.of());
    }

    /** Skips the schedules that are locked. A caller's transaction locks a schedule when it changes its tick. */
    Applied applyUnlocked(Handle handle, List<String> names) {
        SessionSettings.apply(handle, BY_INDEX, true);
        Map<String, List<Pending>> pending = new HashMap<>(Declarations.tryLock(handle, names));
        Set<String> skipped = new HashSet<>(handle.createQuery(TRY_LOCK_SCHEDULES)
                .bindArray("names", String.class, names)
                .bind(
                        "locked",
                        texts(
                                names,
                                name -> pending.getOrDefault(name, List.of()).size()))
                .mapTo(String.class)
                .list());
        pending.keySet().removeAll(skipped);
        skipped.addAll(CurrentTicks.tryLockIfWaiting(handle, pending.keySet()));
        pending.keySet().removeAll(skipped);
        return new Applied(pending.isEmpty() ? Set.of() : apply(handle, pending.values()), skipped);
    }

    /** Applies the first change of every schedule, then the second, and so on. Returns those that a declaration changed. */
    private Set<String> apply(Handle handle, Collection<List<Pending>> bySchedule) {
        Set<String> changed = new HashSet<>();
        for (List<Pending> round : rounds(bySchedule)) {
            List<Pending> declarations = withChange(round, Optional.empty());
            if (!declarations.isEmpty()) {
                changed.addAll(copy(handle, declarations));
            }
            for (Change change : Change.values()) {
                List<StoredSchedule> schedules =
                        ScheduleTable.lock(handle, names(withChange(round, Optional.of(change))));
                if (!schedules.isEmpty()) {
                    apply(handle, schedules, change);
                }
            }
        }
        Declarations.delete(handle, bySchedule.stream().flatMap(List::stream).toList());
        return changed;
    }

    /** Each round has at most one change of a schedule. A declaration that another follows at once is left out. */
    private static List<List<Pending>> rounds(Collection<List<Pending>> bySchedule) {
        List<List<Pending>> rounds = new ArrayList<>();
        for (List<Pending> changes : bySchedule) {
            int round = 0;
            for (int i = 0; i < changes.size(); i++) {
                boolean replaced = i + 1 < changes.size()
                        && changes.get(i).change().isEmpty()
                        && changes.get(i + 1).change().isEmpty();
                if (!replaced) {
                    if (round == rounds.size()) {
                        rounds.add(new ArrayList<>());
                    }
                    rounds.get(round++).add(changes.get(i));
                }
            }
        }
        return rounds;
    }

    private List<String> copy(Handle handle, List<Pending> declarations) {
        Map<String, Schedule> before = ScheduleTable.lock(handle, names(declarations)).stream()
                .map(StoredSchedule::status)
                .collect(Collectors.toMap(ScheduleStatus::name, ScheduleStatus::schedule));
        List<String> changed = handle.createQuery(COPY)
                .bindArray("names", String.class, names(declarations))
                .bindArray(
                        "ids",
                        Long.class,
                        declarations.stream().map(Pending::id).toList())
                .mapTo(String.class)
                .list();
        List<StoredSchedule> after = ScheduleTable.read(handle, changed);
        setFirstTimes(handle, before, after);
        CurrentTicks.refreshIfWaiting(handle, transitions, after);
        return changed;
    }

    /** Sets the next time of each schedule that is new, or whose timing has changed. */
    private static void setFirstTimes(Handle handle, Map<String, Schedule> before, List<StoredSchedule> after) {
        Map<String, Optional<Instant>> times = new HashMap<>();
        List<String> unreadable = new ArrayList<>();
        for (StoredSchedule stored : after) {
            ScheduleStatus status = stored.status();
            Schedule old = before.get(status.name());
            if (old != null && FireTimes.haveSameTiming(old, status.schedule())) {
                continue;
            }
            if (status.schedule().timing() instanceof Schedule.Unreadable) {
                unreadable.add(status.name());
            } else {
                times.put(status.name(), FireTimes.firstTime(stored));
            }
        }
        ScheduleTable.setNextTimes(handle, times);
        update(handle, LEAVE_UNTIMED, unreadable);
    }

    private void apply(Handle handle, List<StoredSchedule> schedules, Change change) {
        List<String> names =
                schedules.stream().map(schedule -> schedule.status().name()).toList();
        switch (change) {
            case PAUSE, RESUME -> {
                update(handle, change == Change.PAUSE ? PAUSE : RESUME, names);
                CurrentTicks.refreshIfWaiting(handle, transitions, schedules);
            }
            case TRIGGER -> update(handle, TRIGGER, names);
            case DELETE -> {
                update(handle, REMOVE, names);
                update(handle, DELETE, names);
                CurrentTicks.cancel(handle, transitions, schedules);
            }
        }
    }

    private static void update(Handle handle, String sql, List<String> names) {
        if (!names.isEmpty()) {
            handle.createUpdate(sql).bindArray("names", String.class, names).execute();
        }
    }

    private static List<Pending> withChange(List<Pending> round, Optional<Change> change) {
        return round.stream().filter(pending -> pending.change().equals(change)).toList();
    }

    private static List<String> names(List<Pending> changes) {
        return changes.stream().map(Pending::name).toList();
    }
}
