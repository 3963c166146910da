package dev.cordon.testkit.memory;

import static java.util.Comparator.comparing;

import dev.cordon.Death;
import dev.cordon.KindActivity;
import dev.cordon.Retention;
import dev.cordon.admin.AdminPolicy;
import dev.cordon.spi.UpkeepStore;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.schedule.Firing;
import dev.cordon.spi.schedule.StoredSchedule;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.Transition;
import dev.cordon.spi.task.Transition.Reason;
import dev.cordon.spi.worker.ActivityReport;
import dev.cordon.testkit.memory.table.ActivityRow;
import dev.cordon.testkit.memory.table.MemoryTables;
import dev.cordon.testkit.memory.table.MemoryTransitionWriter;
import dev.cordon.testkit.memory.table.ScheduleRow;
import dev.cordon.testkit.memory.table.TaskRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

record MemoryUpkeepStore(MemoryTables tables) implements UpkeepStore {
    @Override
    public Outcome promote() {
        int due = promoteDue();
        // PostgreSQL takes three transactions, which decides the order of the tasks that become ready.
        tables.beginTransaction();
        List<Transition> decided = Stream.concat(
                        tables.stuckRuns.forgetEnded().stream(), tables.tasks.expired(tables.now()).stream())
                .distinct()
                .sorted(comparing(task -> task.id))
                .map(tables::stored)
                .map(AdminPolicy::refresh)
                .toList();
        new MemoryTransitionWriter(tables).apply(decided, null);
        List<Transition> ended = decided.stream()
                .filter(each -> each.to() instanceof Transition.Ended)
                .toList();
        int started = tables.replacements.start(id -> true);
        tables.beginTransaction();
        due += promoteDue();
        return new Outcome(
                started + ended.size() + due,
                tables.tasks.nextWaiting(Set.of(Lane.values()), tables.now()).map(tables::until),
                ended.stream().filter(Transition::expires).toList());
    }

    private int promoteDue() {
        List<TaskRow> due = tables.tasks.due(Lane.BACKLOG, tables.now());
        due.forEach(task -> tables.tasks.update(task, () -> task.ready(task.runAt, tables.transaction())));
        tables.notifications += due.size();
        return due.size();
    }

    @Override
    public Outcome fire(Scope scope, Function<StoredSchedule, Firing> rule) {
        Scope startable = tables.startable(scope);
        List<ScheduleRow> due = tables.schedules.values().stream()
                .filter(row -> row.isIn(startable) && row.isDue(tables.now()))
                .sorted(comparing(row -> row.dueAt().orElseThrow()))
                .toList();
        int fired = 0;
        for (ScheduleRow schedule : due) {
            Firing firing = rule.apply(tables.stored(schedule));
            schedule.nextAt = firing.next().orElse(null);
            tables.version++;
            if (firing.fireTime().isPresent()) {
                addTick(schedule, firing.fireTime().get(), firing.suspect());
                fired++;
            }
        }
        return new Outcome(fired, tables.nextFiring(startable));
    }

    @Override
    public List<ExpiredHistory> findExpiredHistory(Retention fallback) {
        new MemoryBatchStore(tables).deleteExpired();
        tables.schedules.values().removeIf(row -> row.removed && row.tick == ScheduleRow.NO_TICK);
        tables.deaths.subList(0, Math.max(0, tables.deaths.size() - Death.KEPT)).clear();
        Instant keptSince = tables.now().minus(KindActivity.KEPT);
        tables.activity.removeIf(row -> row.lastAt().isBefore(keptSince));
        List<ExpiredHistory> found = new ArrayList<>();
        tables.tasks.history().forEach((kind, history) -> {
            ExpiredHistory newest = newestExpired(
                    kind,
                    history,
                    tables.kind(kind).map(row -> row.settings.retention()).orElse(fallback));
            if (!history.isEmpty() && !history.first().agedFrom.isAfter(newest.endedAt())) {
                found.add(newest);
            }
        });
        return found;
    }

    @Override
    public void addActivity(long worker, ActivityReport report) {
        if (tables.workers.containsKey(worker)) {
            addLastActivity(report);
        }
    }

    @Override
    public void addLastActivity(ActivityReport report) {
        Instant lastAt = tables.now().minus(report.age());
        tables.activity.add(new ActivityRow(lastAt.minus(report.span()), lastAt, report.kinds()));
    }

    @Override
    public boolean deleteHistory(ExpiredHistory expired) {
        List<TaskRow> oldest =
                tables.tasks.history().getOrDefault(expired.kind(), Collections.emptyNavigableSet()).stream()
                        .takeWhile(task -> task.agedFrom.isBefore(expired.endedAt())
                                || (task.agedFrom.equals(expired.endedAt()) && task.id <= expired.taskId()))
                        .toList();
        for (TaskRow task : oldest) {
            Instant freeAt = Collections.max(List.of(
                    tables.keys.freeAt(task),
                    task.awaitsCleanUp() ? tables.now().plus(KEPT_FOR_CLEAN_UP) : Instant.MIN));
            if (freeAt.isAfter(tables.now())) {
                tables.tasks.update(task, () -> task.agedFrom = freeAt);
            } else {
                new MemoryTransitionWriter(tables).delete(task);
            }
        }
        return !oldest.isEmpty();
    }

    private void addTick(ScheduleRow schedule, Instant fireTime, boolean suspect) {
        Instant now = tables.now();
        ScheduleRow.InheritedState inherited = schedule.inherited;
        TaskRow tick = new TaskRow(tables.tasks.nextId(), now, schedule.task);
        tick.schedule = schedule.name;
        tick.fireTime = fireTime;
        tick.counters = inherited.counters();
        boolean quarantined = inherited.quarantinedUntil().isAfter(now);
        tables.tasks.update(
                tick,
                () -> tick.waiting(
                        quarantined ? inherited.quarantinedUntil() : now,
                        suspect ? Lane.ALONE : inherited.lane(),
                        quarantined ? Reason.QUARANTINE : Reason.DELAY));
        tick.suspicion = inherited.suspicion();
        schedule.tick = tick.id;
        schedule.triggeredAt = null;
        schedule.lastFireTime = fireTime;
        schedule.revised = false;
    }

    /** The newest position in a kind's history that exceeds a limit of its retention. */
    private ExpiredHistory newestExpired(String kind, NavigableSet<TaskRow> history, Retention retention) {
        Instant tooOld = tables.now().minus(retention.maxAge());
        if (Math.min(retention.maxCount(), retention.maxBytes()) < Long.MAX_VALUE) {
            long count = 0;
            long bytes = 0;
            for (TaskRow task : history.descendingSet()) {
                if (task.agedFrom.isAfter(tooOld) && !task.agedFrom.isAfter(tables.now())) {
                    count++;
                    bytes += task.payload.length;
                    if (count > retention.maxCount() || bytes > retention.maxBytes()) {
                        return new ExpiredHistory(kind, task.agedFrom, task.id);
                    }
                }
            }
        }
        return new ExpiredHistory(kind, tooOld, Long.MAX_VALUE);
    }
}
