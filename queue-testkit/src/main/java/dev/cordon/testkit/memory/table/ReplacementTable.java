package dev.cordon.testkit.memory.table;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tracks the tasks that are parked until the running tasks that they replace have ended. */
public final class ReplacementTable {
    private record Link(TaskRow task, TaskRow replaced, String kind, String key) {}

    private final MemoryTables tables;
    private final Set<Link> links = new LinkedHashSet<>();

    ReplacementTable(MemoryTables tables) {
        this.tables = tables;
    }

    /** Makes a new task wait for the owner of its key, and for any run that an earlier replacement waited for. */
    public void add(TaskRow task, @Nullable TaskRow owner, List<String> names, String key) {
        Stream.concat(Stream.ofNullable(owner), replaced(names, key))
                .toList()
                .forEach(old -> links.add(new Link(task, old, task.kind, key)));
    }

    Stream<TaskRow> replaced(List<String> names, String key) {
        return links.stream()
                .filter(link -> link.key.equals(key) && names.contains(link.kind))
                .map(Link::replaced);
    }

    /** The newest task that the given one waits for, unless that was cancelled. */
    public Optional<TaskRow> replacedBy(TaskRow task) {
        return links.stream()
                .filter(link -> link.task.equals(task) && !link.replaced.cancelled)
                .map(Link::replaced)
                .max(Comparator.comparingLong(old -> old.id));
    }

    public boolean blocks(TaskRow task) {
        return links.stream().anyMatch(link -> link.task.equals(task));
    }

    public boolean anyCanStart() {
        return links.stream().anyMatch(link -> link.replaced.phase != TaskPhase.RUNNING);
    }

    /** Lets the replacements of the wanted tasks start, if those have ended, and returns how many may start now. */
    public int start(LongPredicate wanted) {
        int started = 0;
        for (Link link : List.copyOf(links)) {
            if (link.replaced.phase != TaskPhase.RUNNING && wanted.test(link.replaced.id)) {
                links.remove(link);
                TaskRow task = link.task;
                if (task.parked && !blocks(task) && tables.tasks.find(task.id).isPresent()) {
                    boolean due = !task.runAt.isAfter(tables.now());
                    tables.tasks.update(
                            task, due ? () -> task.ready(task.runAt, tables.transaction()) : () -> task.parked = false);
                    started += due ? 1 : 0;
                }
                tables.version++;
            }
        }
        return started;
    }
}
