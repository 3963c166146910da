package dev.cordon.testkit.memory;

import static java.util.Objects.requireNonNull;

import dev.cordon.UniqueKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The last task to take each unique key, under each name of its kind. */
final class Keys {
    private record Slot(String kind, String key) {}

    private record Taker(TaskRow task, Duration heldAfterEnd) {}

    private final Tables tables;
    private final Map<Slot, Taker> takers = new HashMap<>();
    private final Map<Long, Set<Slot>> byTask = new HashMap<>();

    Keys(Tables tables) {
        this.tables = tables;
    }

    /** Takes the key for the task, or returns the other task that holds it. */
    Optional<TaskRow> take(TaskRow task, UniqueKey key, List<String> names) {
        List<Slot> slots =
                names.stream().map(name -> new Slot(name, key.value())).toList();
        Optional<TaskRow> holder = slots.stream()
                .map(takers::get)
                .filter(taker -> taker != null && taker.task.id != task.id && holds(taker))
                .map(Taker::task)
                .findFirst();
        if (holder.isEmpty()) {
            slots.forEach(slot -> put(slot, new Taker(task, key.heldAfterEnd())));
        } else {
            forget(task);
        }
        return holder;
    }

    void pass(TaskRow from, TaskRow to, UniqueKey key) {
        List.copyOf(slotsOf(from)).forEach(slot -> put(slot, new Taker(to, key.heldAfterEnd())));
    }

    Stream<TaskRow> lastTakers(List<String> names, String key) {
        return names.stream()
                .flatMap(name -> Stream.ofNullable(takers.get(new Slot(name, key))))
                .map(Taker::task);
    }

    boolean keepsAfterEnd(TaskRow task) {
        return !requireNonNull(task.key).heldAfterEnd().isZero();
    }

    /** When a task that has ended lets go of its key. */
    Instant freeAt(TaskRow task) {
        return slotsOf(task).stream()
                .map(slot -> task.endedAt.plus(requireNonNull(takers.get(slot)).heldAfterEnd))
                .max(Comparator.naturalOrder())
                .orElse(task.endedAt);
    }

    /** Returns an action that gives a task the keys that it has now. */
    Runnable restoring(TaskRow task) {
        Map<Slot, Taker> now = slotsOf(task).stream().collect(Collectors.toMap(slot -> slot, takers::get));
        return () -> now.forEach(this::put);
    }

    void forget(TaskRow task) {
        slotsOf(task).forEach(takers::remove);
        byTask.remove(task.id);
    }

    private boolean holds(Taker taker) {
        return taker.task.place != Place.ENDED
                || taker.task.endedAt.plus(taker.heldAfterEnd).isAfter(tables.now());
    }

    private Set<Slot> slotsOf(TaskRow task) {
        return byTask.getOrDefault(task.id, Set.of());
    }

    private void put(Slot slot, Taker taker) {
        Taker old = takers.put(slot, taker);
        if (old != null) {
            slotsOf(old.task).remove(slot);
        }
        byTask.computeIfAbsent(taker.task.id, unused -> new HashSet<>()).add(slot);
    }
}
