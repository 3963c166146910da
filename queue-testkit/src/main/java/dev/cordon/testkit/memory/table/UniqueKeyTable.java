package dev.cordon.testkit.memory.table;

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
public final class UniqueKeyTable {
    private record KindAndKey(String kind, String key) {}

    private record Owner(TaskRow task, Duration heldAfterEnd) {}

    private final MemoryTables tables;
    private final Map<KindAndKey, Owner> owners = new HashMap<>();
    private final Map<Long, Set<KindAndKey>> byTask = new HashMap<>();

    UniqueKeyTable(MemoryTables tables) {
        this.tables = tables;
    }

    /** Takes the key for the task, or returns the other task that holds it. */
    public Optional<TaskRow> take(TaskRow task, UniqueKey key, List<String> names) {
        List<KindAndKey> slots =
                names.stream().map(name -> new KindAndKey(name, key.value())).toList();
        Optional<TaskRow> holder = slots.stream()
                .map(owners::get)
                .filter(taker -> taker != null && taker.task.id != task.id && stillOwns(taker))
                .map(Owner::task)
                .findFirst();
        if (holder.isEmpty()) {
            slots.forEach(slot -> put(slot, new Owner(task, key.heldAfterEnd())));
        } else {
            release(task);
        }
        return holder;
    }

    public void transfer(TaskRow from, TaskRow to, UniqueKey key) {
        List.copyOf(keysOf(from)).forEach(slot -> put(slot, new Owner(to, key.heldAfterEnd())));
    }

    public Stream<TaskRow> lastOwners(List<String> names, String key) {
        return names.stream()
                .flatMap(name -> Stream.ofNullable(owners.get(new KindAndKey(name, key))))
                .map(Owner::task);
    }

    public boolean keepsAfterEnd(TaskRow task) {
        return !requireNonNull(task.key).heldAfterEnd().isZero();
    }

    /** When a task that has ended lets go of its key. */
    public Instant freeAt(TaskRow task) {
        return keysOf(task).stream()
                .map(slot -> task.endedAt.plus(requireNonNull(owners.get(slot)).heldAfterEnd))
                .max(Comparator.naturalOrder())
                .orElse(task.endedAt);
    }

    /** Returns an action that gives a task the keys that it has now. */
    Runnable restoring(TaskRow task) {
        Map<KindAndKey, Owner> now = keysOf(task).stream().collect(Collectors.toMap(slot -> slot, owners::get));
        return () -> now.forEach(this::put);
    }

    void release(TaskRow task) {
        keysOf(task).forEach(owners::remove);
        byTask.remove(task.id);
    }

    private boolean stillOwns(Owner taker) {
        return taker.task.phase != TaskPhase.ENDED
                || taker.task.endedAt.plus(taker.heldAfterEnd).isAfter(tables.now());
    }

    private Set<KindAndKey> keysOf(TaskRow task) {
        return byTask.getOrDefault(task.id, Set.of());
    }

    private void put(KindAndKey slot, Owner taker) {
        Owner old = owners.put(slot, taker);
        if (old != null) {
            keysOf(old.task).remove(slot);
        }
        byTask.computeIfAbsent(taker.task.id, unused -> new HashSet<>()).add(slot);
    }
}
