package dev.cordon.testkit.memory.table;

import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.NewEvent;
import dev.cordon.spi.task.Transition;
import java.util.Collections;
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

    /** The newest task that the given one waits for, among those that were neither cancelled nor deleted. */
    public Optional<TaskRow> replacedBy(TaskRow task) {
        return awaitedBy(task)
                .filter(old -> !old.cancelled && !old.deleted && old.state(tables.now()) != TaskState.CANCELLED)
                .max(Comparator.comparingLong(old -> old.id));
    }

    /** The tasks whose runs the given one waits for. */
    public Stream<TaskRow> awaitedBy(TaskRow task) {
        return links.stream().filter(link -> link.task.equals(task)).map(Link::replaced);
    }

    public boolean blocks(TaskRow task) {
        return links.stream().anyMatch(link -> link.task.equals(task));
    }

    public boolean anyCanStart() {
        return links.stream().anyMatch(this::isOver);
    }

    /** Lets the replacements of the wanted tasks start, if those have ended, and returns how many may start now. */
    public int start(LongPredicate wanted) {
        int started = 0;
        for (Link link : List.copyOf(links)) {
            if (isOver(link) && wanted.test(link.replaced.id)) {
                links.remove(link);
                TaskRow task = link.task;
                if (task.parked && tables.tasks.find(task.id).isPresent()) {
                    inherit(task, link.replaced);
                    started += !blocks(task) && unpark(task) ? 1 : 0;
                }
                tables.version++;
            }
        }
        return started;
    }

    private boolean isOver(Link link) {
        return link.replaced.phase != TaskPhase.RUNNING && !tables.stuckRuns.contains(link.replaced);
    }

    private void inherit(TaskRow task, TaskRow old) {
        if (old.counters.interruptions() == 0 || tables.tasks.find(old.id).isEmpty()) {
            return;
        }
        tables.tasks.update(task, () -> {
            task.counters = old.counters.withAttempts(task.counters.attempts());
            task.lane = old.lane;
            if (old.runAt.isAfter(tables.now())) {
                task.reason = Transition.Reason.QUARANTINE;
                task.runAt = Collections.max(List.of(task.runAt, old.runAt));
            }
        });
        task.addEvent(
                new NewEvent(
                        TaskEvent.Type.INTERRUPTED,
                        "It inherits the interruptions of task %s, which it replaced.".formatted(old.id)),
                tables.now(),
                null);
    }

    private boolean unpark(TaskRow task) {
        boolean ready = task.lane == Lane.BACKLOG && !task.runAt.isAfter(tables.now());
        tables.tasks.update(
                task, ready ? () -> task.ready(task.runAt, tables.transaction()) : () -> task.parked = false);
        return ready;
    }
}
