package dev.cordon.testkit.memory;

import dev.cordon.ChangePreview;
import dev.cordon.Changes;
import dev.cordon.spi.TaskAdmin;
import dev.cordon.spi.containment.KindCounters;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskFilter;
import dev.cordon.spi.task.Transition;
import dev.cordon.testkit.memory.table.KindRow;
import dev.cordon.testkit.memory.table.MemoryTables;
import dev.cordon.testkit.memory.table.MemoryTransitionWriter;
import dev.cordon.testkit.memory.table.ScheduleRow;
import dev.cordon.testkit.memory.table.SignalRow;
import dev.cordon.testkit.memory.table.TaskPhase;
import dev.cordon.testkit.memory.table.TaskRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

record MemoryTaskAdmin(MemoryTables tables) implements TaskAdmin {
    @Override
    public Changes transition(TaskFilter filter, Function<StoredTask, Optional<Transition>> rule) {
        Map<Boolean, List<TaskRow>> byEnded = tables.matching(filter)
                .filter(task -> rule.apply(tables.stored(task)).isPresent())
                .collect(Collectors.partitioningBy(task -> task.phase == TaskPhase.ENDED));
        List<TaskRow> unfinished = Objects.requireNonNull(byEnded.get(false));
        // Together, since one of them may cancel another as its child.
        apply(unfinished, rule);
        long changed = unfinished.size();
        List<Long> conflicts = new ArrayList<>();
        for (TaskRow task : Objects.requireNonNull(byEnded.get(true))) {
            if (!task.replaced && retakeKey(task) && retakeSchedule(task)) {
                apply(List.of(task), rule);
                changed++;
            } else {
                conflicts.add(task.id);
            }
        }
        return new Changes(changed, conflicts);
    }

    @Override
    public long delete(TaskFilter filter, Function<StoredTask, Optional<Transition>> endTick) {
        List<TaskRow> tasks = tables.matching(filter)
                .filter(task -> task.phase != TaskPhase.RUNNING)
                .toList();
        apply(tasks.stream().filter(task -> tables.stored(task).recurring()).toList(), endTick);
        List<TaskRow> children = tasks.stream()
                .filter(task -> task.phase != TaskPhase.ENDED)
                .flatMap(task -> task.allChildren().stream())
                .toList();
        MemoryTransitionWriter writer = new MemoryTransitionWriter(tables);
        tasks.forEach(writer::delete);
        writer.cancelTrees(children);
        return tasks.size();
    }

    @Override
    public List<StoredTask> read(List<Long> ids) {
        return tables.matching(TaskFilter.ALL.withIds(Set.copyOf(ids)))
                .map(tables::stored)
                .toList();
    }

    @Override
    public Map<Long, ChangePreview.Refusal> retryConflicts(List<Long> ids) {
        Map<Long, ChangePreview.Refusal> conflicts = new HashMap<>();
        Set<List<Object>> keys = new HashSet<>();
        Set<String> schedules = new HashSet<>();
        for (TaskRow task :
                tables.matching(TaskFilter.ALL.withIds(Set.copyOf(ids))).toList()) {
            List<String> names = tables.names(task.kind, List.of());
            if (task.replaced) {
                conflicts.put(task.id, ChangePreview.Refusal.REPLACED);
            } else if (task.key != null
                    && (!keys.add(List.of(Set.copyOf(names), task.key.value()))
                            || tables.keys.otherOwner(task, task.key, names).isPresent())) {
                conflicts.put(task.id, ChangePreview.Refusal.KEY_TAKEN);
            } else if (task.schedule != null
                    && (!schedules.add(task.schedule)
                            || scheduleWithoutTick(task).isEmpty())) {
                conflicts.put(task.id, ChangePreview.Refusal.SCHEDULE_TAKEN);
            }
        }
        return conflicts;
    }

    @Override
    public boolean signal(long taskId, String name, byte[] value) {
        return tables.steps.signal(taskId, new SignalRow(name, value, tables.now()));
    }

    @Override
    public boolean releaseKind(String kind) {
        Optional<KindRow> onTrial = tables.kind(kind).filter(KindRow::isOnTrial);
        onTrial.ifPresent(row -> row.counters(KindCounters.CLEAN, tables.now()));
        tables.version++;
        return onTrial.isPresent();
    }

    @Override
    public boolean setPaused(Pausable what, String name, boolean paused) {
        tables.version++;
        if (paused) {
            return pauses(what).add(name);
        }
        tables.notifications++;
        Set<String> names = new HashSet<>(Set.of(name));
        tables.kind(name)
                .filter(unused -> what == Pausable.KIND)
                .ifPresent(kind -> names.addAll(kind.settings.names()));
        return pauses(what).removeAll(names);
    }

    @Override
    public List<String> paused(Pausable what) {
        return List.copyOf(pauses(what));
    }

    private Set<String> pauses(Pausable what) {
        return what == Pausable.QUEUE ? tables.pausedQueues : tables.pausedKinds;
    }

    private void apply(List<TaskRow> tasks, Function<StoredTask, Optional<Transition>> rule) {
        new MemoryTransitionWriter(tables)
                .apply(
                        tasks.stream()
                                .map(tables::stored)
                                .map(rule)
                                .flatMap(Optional::stream)
                                .toList(),
                        null);
    }

    private boolean retakeKey(TaskRow task) {
        return task.key == null
                || tables.keys
                        .take(task, task.key, tables.names(task.kind, List.of()))
                        .isEmpty();
    }

    private boolean retakeSchedule(TaskRow task) {
        Optional<ScheduleRow> schedule = scheduleWithoutTick(task);
        schedule.ifPresent(row -> row.tick = task.id);
        return task.schedule == null || schedule.isPresent();
    }

    private Optional<ScheduleRow> scheduleWithoutTick(TaskRow task) {
        return Optional.ofNullable(task.schedule)
                .map(tables.schedules::get)
                .filter(row -> !row.removed && row.tick == ScheduleRow.NO_TICK);
    }
}
