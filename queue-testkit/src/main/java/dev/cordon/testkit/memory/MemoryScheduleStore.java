package dev.cordon.testkit.memory;

import dev.cordon.Schedule;
import dev.cordon.ScheduleStatus;
import dev.cordon.SearchResult;
import dev.cordon.admin.AdminPolicy;
import dev.cordon.schedule.FireTimes;
import dev.cordon.spi.ScheduleStore;
import dev.cordon.spi.schedule.NewSchedule;
import dev.cordon.spi.task.NewTask;
import dev.cordon.spi.task.Transition;
import dev.cordon.testkit.memory.table.MemoryTables;
import dev.cordon.testkit.memory.table.MemoryTransitionWriter;
import dev.cordon.testkit.memory.table.ScheduleRow;
import dev.cordon.testkit.memory.table.TaskPhase;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

record MemoryScheduleStore(MemoryTables tables) implements ScheduleStore {
    @Override
    public Set<String> declare(List<NewSchedule> declared, boolean whileOpen) {
        declared.forEach(each -> new MemoryEnqueuer(tables).requireOrder(each.task()));
        Set<String> changed = new HashSet<>();
        for (NewSchedule each : declared) {
            if (declare(each, whileOpen)) {
                changed.add(each.name());
            }
        }
        return Set.copyOf(changed);
    }

    private boolean declare(NewSchedule declared, boolean whileOpen) {
        String name = declared.name();
        Schedule schedule = declared.schedule();
        NewTask task = declared.task();
        Optional<Schedule> before = live(name).map(row -> row.schedule);
        ScheduleRow row = tables.schedules.computeIfAbsent(name, unused -> new ScheduleRow(name, schedule, task));
        boolean sameTask = isSame(row.task, task);
        if (sameTask && row.whileOpen == whileOpen && before.equals(Optional.of(schedule))) {
            return false;
        }
        row.schedule = schedule;
        row.task = task;
        row.whileOpen = whileOpen;
        row.revised |= !sameTask;
        row.removed = false;
        if (before.filter(old -> FireTimes.haveSameTiming(old, schedule)).isEmpty()) {
            row.nextAt = FireTimes.firstTime(tables.stored(row)).orElse(null);
        }
        refreshTick(row);
        tables.version++;
        return true;
    }

    @Override
    public boolean change(String name, Change change) {
        Optional<ScheduleRow> found = live(name);
        found.ifPresent(row -> {
            switch (change) {
                case PAUSE, RESUME -> {
                    row.paused = change == Change.PAUSE;
                    refreshTick(row);
                }
                case TRIGGER -> row.triggeredAt = Objects.requireNonNullElse(row.triggeredAt, tables.now());
                case DELETE -> delete(row);
            }
        });
        tables.version++;
        return found.isPresent();
    }

    private void delete(ScheduleRow row) {
        row.removed = true;
        row.paused = false;
        row.triggeredAt = null;
        row.lastFireTime = null;
        row.lastEndedAt = null;
        if (row.tick == ScheduleRow.NO_TICK) {
            tables.schedules.remove(row.name);
        }
        new MemoryTransitionWriter(tables)
                .apply(
                        tables.tasks.find(row.tick).map(tables::stored).flatMap(AdminPolicy::cancel).stream()
                                .toList(),
                        null);
    }

    @Override
    public List<ScheduleStatus> list(@Nullable String name, String afterName, int limit) {
        if (name != null) {
            return live(name).map(ScheduleRow::status).stream().toList();
        }
        return tables.schedules.tailMap(afterName, false).values().stream()
                .filter(row -> !row.removed)
                .limit(limit)
                .map(ScheduleRow::status)
                .toList();
    }

    @Override
    public SearchResult<ScheduleStatus> search(String text, long skip, int limit) {
        Predicate<String> hasText = Pattern.compile(text, Pattern.LITERAL | Pattern.CASE_INSENSITIVE)
                .asPredicate();
        List<ScheduleStatus> matches = list(null, "", Integer.MAX_VALUE).stream()
                .filter(each -> hasText.test(String.join("\n", each.name(), each.kind(), each.queue())))
                .toList();
        return SearchResult.of(matches, skip, limit);
    }

    private Optional<ScheduleRow> live(String name) {
        return Optional.ofNullable(tables.schedules.get(name)).filter(row -> !row.removed);
    }

    private void refreshTick(ScheduleRow row) {
        List<Transition> transitions = tables
                .tasks
                .find(row.tick)
                .filter(tick -> tick.phase != TaskPhase.RUNNING)
                .map(tables::stored)
                .map(AdminPolicy::refresh)
                .stream()
                .toList();
        new MemoryTransitionWriter(tables).apply(transitions, null);
    }

    private static boolean isSame(NewTask a, NewTask b) {
        return a.queue().equals(b.queue())
                && a.kind().equals(b.kind())
                && a.priority() == b.priority()
                && Objects.equals(a.flowKey(), b.flowKey())
                && Arrays.equals(a.payload(), b.payload());
    }
}
