package dev.cordon.testkit.memory.table;

import dev.cordon.TaskEvent;
import dev.cordon.TaskSelection;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.SearchText;
import dev.cordon.spi.task.TaskFilter;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the tasks that match a {@link TaskFilter}, as {@code TaskFilterSql} does on PostgreSQL. */
final class MemoryTaskFilter {
    private MemoryTaskFilter() {}

    /** In the order of their ids. */
    static Stream<TaskRow> matching(MemoryTables tables, TaskFilter filter, Instant now) {
        Set<Long> ids = filter.ids();
        Stream<TaskRow> candidates =
                ids == null ? tables.tasks.all() : ids.stream().sorted().flatMap(id -> tables.tasks.find(id).stream());
        Stream<TaskRow> matching = candidates.filter(task -> matches(task, filter, now));
        if (filter.text() != null) {
            SearchText text = SearchText.of(filter.text());
            matching = matching.filter(task -> contains(task, text));
        }
        TaskFilter.Key key = filter.uniqueKey();
        return key == null ? matching : matching.filter(withKey(tables, key)::contains);
    }

    private static boolean matches(TaskRow task, TaskFilter filter, Instant now) {
        return task.id > filter.afterId()
                && task.id < filter.beforeId()
                && (!filter.suspects() || (task.lane == Lane.ALONE && task.phase != TaskPhase.ENDED))
                && filter.states().contains(task.state(now))
                && (filter.kind() == null || task.kind.equals(filter.kind()))
                && (filter.flowKey() == null || Objects.equals(task.flowKey, filter.flowKey()))
                && (filter.batch() == null || task.batchName().equals(Optional.of(filter.batch())))
                && (filter.parent() == null
                        || task.parent().map(parent -> parent.id).equals(Optional.of(filter.parent())))
                && (filter.step() == null || task.step(filter.step()).isPresent())
                && (filter.queue() == null || task.queue.equals(filter.queue()))
                && (filter.schedule() == null || Objects.equals(task.schedule, filter.schedule()));
    }

    private static Set<TaskRow> withKey(MemoryTables tables, TaskFilter.Key key) {
        List<String> names = tables.names(key.kind(), List.of());
        return Stream.concat(
                        tables.keys.lastOwners(names, key.value()), tables.replacements.replaced(names, key.value()))
                .collect(Collectors.toSet());
    }

    private static boolean contains(TaskRow task, SearchText wanted) {

        String start = new String(
                task.payload, 0, Math.min(task.payload.length, TaskSelection.SEARCHED_BYTES), StandardCharsets.UTF_8);
        return Stream.concat(
                        Stream.of(
                                start,
                                task.key == null ? "" : task.key.value(),
                                Objects.requireNonNullElse(task.flowKey, ""),
                                Objects.requireNonNullElse(task.schedule, "")),
                        task.history.stream().map(TaskEvent::message))
                .anyMatch(wanted::isIn);
    }
}
