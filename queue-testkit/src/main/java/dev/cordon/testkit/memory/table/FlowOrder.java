package dev.cordon.testkit.memory.table;

import dev.cordon.KeyOrder;
import dev.cordon.spi.flow.Flows;
import dev.cordon.spi.task.KindSettings;
import java.util.stream.Stream;

/** Which tasks of an ordered kind must wait for an earlier one of their flow key. */
public record FlowOrder(MemoryTables tables, KindSettings kind) {
    /** For the first ready task of a line, or one that has returned: whether an earlier one must go first. */
    public boolean isBehind(TaskRow head) {
        Stream<TaskRow> otherHeads = kind.names().stream()
                .flatMap(name ->
                        tables.tasks.ready(head.queue, name, head.flow).stream().limit(1));
        return blockers(head, Stream.concat(otherHeads, tables.tasks.possibleBlockers()))
                .findAny()
                .isPresent();
    }

    /** Whether it waits for an earlier one that is quarantined or has failed. */
    public boolean isBehindStuck(TaskRow task) {
        return blockers(task, tables.tasks.possibleBlockers()).anyMatch(other -> other.isStuck(tables.now()));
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
