package dev.cordon.testkit.memory.table;

import dev.cordon.KeyOrder;
import dev.cordon.spi.flow.Flows;
import dev.cordon.spi.task.KindSettings;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the earlier tasks of the same flow key that block a task of an ordered kind. */
public record FlowOrder(MemoryTables tables, KindSettings kind) {
    /** Whether an earlier task must go first. Ask it of a flow's first ready task, or of one outside the backlog. */
    public boolean isBehind(TaskRow head) {
        return earlierTasks(head).findAny().isPresent();
    }

    /** Earlier tasks that must go first and do not run, including the first of them. */
    public Stream<TaskRow> earlierTasks(TaskRow head) {
        Stream<TaskRow> otherHeads = kind.names().stream()
                .flatMap(name ->
                        tables.tasks.ready(head.queue, name, head.flow).stream().limit(1));
        return blockers(head, Stream.concat(otherHeads, tables.tasks.possibleBlockers()));
    }

    /** Whether it waits for an earlier one that is quarantined or has failed. */
    public boolean isBehindStuck(TaskRow task) {
        return blockers(task, stuckTasks()).findAny().isPresent();
    }

    /** For each flow whose backlog in this queue waits for stuck tasks, the first of those. In the order of their ids. */
    public Stream<TaskRow> stuckBlockers(String queue) {
        Comparator<TaskRow> byId = Comparator.comparingLong(task -> task.id);
        Map<Long, List<TaskRow>> stuck = stuckTasks().collect(Collectors.groupingBy(task -> task.flow));
        return tables.tasks.ready(queue, kind.name()).values().stream()
                .map(NavigableSet::first)
                .flatMap(head -> blockers(head, stuck.getOrDefault(head.flow, List.of()).stream()).min(byId).stream())
                .sorted(byId);
    }

    private Stream<TaskRow> stuckTasks() {
        return tables.tasks.possibleBlockers().filter(task -> task.isStuck(tables.now()));
    }

    private Stream<TaskRow> blockers(TaskRow task, Stream<TaskRow> others) {
        KeyOrder order = kind.limits().order();
        if (order == KeyOrder.ANY || task.flow == Flows.NO_KEY) {
            return Stream.empty();
        }
        return others.filter(other -> other.flow == task.flow
                        && other.id < task.id
                        && kind.names().contains(other.kind))
                .filter(other -> order == KeyOrder.STRICT || !other.isStuck(tables.now()));
    }
}
