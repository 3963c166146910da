package dev.cordon.testkit.memory.table;

import static java.util.Comparator.comparingLong;

import dev.cordon.TaskState;
import dev.cordon.spi.task.Lane;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The tasks, with an index for each phase, so that a large backlog does not slow a test down. */
public final class TaskTable {
    /** Interrupted tasks first, then by priority. Within a priority, tasks outside the backlog come first, by due time. */
    public static final Comparator<TaskRow> CLAIM_ORDER = Comparator.<TaskRow>comparingInt(task ->
                    task.lane != Lane.BACKLOG && task.counters.interruptions() > 0 ? Integer.MIN_VALUE : -task.priority)
            .thenComparingLong(task -> task.lane != Lane.BACKLOG ? 0 : task.readySequence)
            .thenComparing(task -> task.lane != Lane.BACKLOG ? task.runAt : Instant.EPOCH)
            .thenComparingLong(task -> task.id);

    private static final Comparator<TaskRow> BY_TIME =
            Comparator.<TaskRow, Instant>comparing(task -> task.runAt).thenComparingLong(task -> task.id);
    private static final Comparator<TaskRow> BY_AGE =
            Comparator.<TaskRow, Instant>comparing(task -> task.agedFrom).thenComparingLong(task -> task.id);

    private final NavigableMap<Long, TaskRow> byId = new TreeMap<>();
    private final Map<QueueAndKind, NavigableMap<Long, NavigableSet<TaskRow>>> ready = new HashMap<>();
    private final Map<Lane, NavigableSet<TaskRow>> waiting = new EnumMap<>(Lane.class);
    private final NavigableSet<TaskRow> running = new TreeSet<>(comparingLong(task -> task.id));
    private final Map<String, NavigableSet<TaskRow>> history = new TreeMap<>();
    private final NavigableSet<TaskRow> failed = new TreeSet<>(comparingLong(task -> task.id));
    private final NavigableSet<TaskRow> byDeadline =
            new TreeSet<>(Comparator.<TaskRow, Instant>comparing(task -> Objects.requireNonNull(task.deadline))
                    .thenComparingLong(task -> task.id));
    private final Consumer<TaskRow> beforeChange;
    private long lastId;

    TaskTable(Consumer<TaskRow> beforeChange) {
        this.beforeChange = beforeChange;
    }

    public long nextId() {
        return ++lastId;
    }

    public Optional<TaskRow> find(long id) {
        return Optional.ofNullable(byId.get(id));
    }

    /** In the order of their ids. */
    public Stream<TaskRow> all() {
        return byId.values().stream();
    }

    /** The ready tasks of each flow that has any. */
    public NavigableMap<Long, NavigableSet<TaskRow>> ready(String queue, String kind) {
        return ready.computeIfAbsent(new QueueAndKind(queue, kind), unused -> new TreeMap<>());
    }

    /** In the order of claims. */
    public NavigableSet<TaskRow> ready(String queue, String kind, long flow) {
        return ready(queue, kind).getOrDefault(flow, Collections.emptyNavigableSet());
    }

    /** Whether any task is in the backlog, or is due ahead of it. */
    public boolean hasClaimable(String queue, String kind, Instant now) {
        return !ready(queue, kind).isEmpty()
                || due(Lane.AHEAD, now).stream().anyMatch(task -> task.queue.equals(queue) && task.kind.equals(kind));
    }

    /** The tasks that may block their flow keys: the waiting ones, and the failed ones that were not replaced. */
    public Stream<TaskRow> possibleBlockers() {
        return Stream.concat(
                waiting.values().stream().flatMap(Set::stream), failed.stream().filter(task -> !task.replaced));
    }

    /** In the order of their due times. */
    public NavigableSet<TaskRow> waiting(Lane lane) {
        return waiting.computeIfAbsent(lane, unused -> new TreeSet<>(BY_TIME));
    }

    /** The tasks of a lane that are due and not parked, by time. */
    public List<TaskRow> due(Lane lane, Instant now) {
        List<TaskRow> due = new ArrayList<>();
        for (TaskRow task : waiting(lane)) {
            if (task.runAt.isAfter(now)) {
                break;
            }
            if (!task.parked) {
                due.add(task);
            }
        }
        return due;
    }

    /** When the next task of these lanes falls due. */
    public Optional<Instant> nextWaiting(Set<Lane> lanes, Instant after) {
        Instant next = null;
        for (Lane lane : lanes) {
            for (TaskRow task : waiting(lane)) {
                if (!task.parked && task.runAt.isAfter(after)) {
                    next = next == null || task.runAt.isBefore(next) ? task.runAt : next;
                    break;
                }
            }
        }
        return Optional.ofNullable(next);
    }

    /** In the order of their ids. */
    public Stream<TaskRow> running() {
        return running.stream();
    }

    /** The tasks that have expired and do not run, by id. */
    public List<TaskRow> expired(Instant now) {
        return byDeadline.stream()
                .takeWhile(task -> task.hasExpired(now))
                .filter(task -> task.phase != TaskPhase.RUNNING)
                .sorted(comparingLong(task -> task.id))
                .toList();
    }

    public Optional<Instant> nextDeadline(Instant now) {
        return byDeadline.stream()
                .filter(task -> !task.hasExpired(now))
                .findFirst()
                .map(task -> task.deadline);
    }

    /** The succeeded and cancelled tasks of each kind, oldest first. */
    public Map<String, NavigableSet<TaskRow>> history() {
        return history;
    }

    /** Adds a task or changes it, and updates the indexes. */
    public void update(TaskRow task, Runnable change) {
        beforeChange.accept(task);
        if (byId.put(task.id, task) != null) {
            unindex(task);
        }
        change.run();
        index(task).add(task);
        if (task.deadline != null && task.phase != TaskPhase.ENDED) {
            byDeadline.add(task);
        }
    }

    void remove(TaskRow task) {
        beforeChange.accept(task);
        byId.remove(task.id);
        task.deleted = true;
        unindex(task);
    }

    private void unindex(TaskRow task) {
        index(task).remove(task);
        if (task.deadline != null) {
            byDeadline.remove(task);
        }
        if (task.phase == TaskPhase.READY && index(task).isEmpty()) {
            ready(task.queue, task.kind).remove(task.flow);
        }
    }

    private Set<TaskRow> index(TaskRow task) {
        return switch (task.phase) {
            case READY -> ready(task.queue, task.kind).computeIfAbsent(task.flow, unused -> new TreeSet<>(CLAIM_ORDER));
            case WAITING -> waiting(task.lane);
            case RUNNING -> running;
            case ENDED ->
                task.endState == TaskState.FAILED
                        ? failed
                        : history.computeIfAbsent(task.kind, unused -> new TreeSet<>(BY_AGE));
        };
    }
}
