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

/** Maps each unique key, under each name of its kind, to the last task that took it. */
public final class UniqueKeyTable {
    private record KindAndKey(String kind, String key) {}

    private record Owner(TaskRow task, Duration heldAfterEnd) {}

    private final MemoryTables tables;
    private final Map<KindAndKey, Owner> owners = new HashMap<>();
    private final Map<Long, Set<KindAndKey>> byTask = new HashMap<>();

    UniqueKeyTable(MemoryTables tables) {
        this.tables = tables;
    }

    /** Takes the key for the task, or returns the other task that owns it. */
    public Optional<TaskRow> take(TaskRow task, UniqueKey key, List<String> names) {
        Optional<TaskRow> current = otherOwner(task, key, names);
        if (current.isEmpty()) {
            names.forEach(kind -> put(new KindAndKey(kind, key.value()), new Owner(task, key.heldAfterEnd())));
        } else {
            release(task);
        }
        return current;
    }

    public Optional<TaskRow> otherOwner(TaskRow task, UniqueKey key, List<String> names) {
        return names.stream()
                .map(kind -> owners.get(new KindAndKey(kind, key.value())))
                .filter(owner -> owner != null && owner.task.id != task.id && stillOwns(owner))
                .map(Owner::task)
                .findFirst();
    }

    public void transfer(TaskRow from, TaskRow to, UniqueKey key) {
        List.copyOf(keysOf(from)).forEach(name -> put(name, new Owner(to, key.heldAfterEnd())));
    }

    public Stream<TaskRow> lastOwners(List<String> names, String key) {
        return names.stream()
                .flatMap(name -> Stream.ofNullable(owners.get(new KindAndKey(name, key))))
                .map(Owner::task);
    }

    public boolean keepsAfterEnd(TaskRow task) {
        return !requireNonNull(task.key).heldAfterEnd().isZero();
    }

    /** When the key of a task that has ended becomes free. */
    public Instant freeAt(TaskRow task) {
        return keysOf(task).stream()
                .map(name -> task.endedAt.plus(requireNonNull(owners.get(name)).heldAfterEnd))
                .max(Comparator.naturalOrder())
                .orElse(task.endedAt);
    }

    /** Returns an action that gives a task the keys that it has now. */
    Runnable restoring(TaskRow task) {
        Map<KindAndKey, Owner> now = keysOf(task).stream().collect(Collectors.toMap(name -> name, owners::get));
        return () -> now.forEach(this::put);
    }

    void release(TaskRow task) {
        keysOf(task).forEach(owners::remove);
        byTask.remove(task.id);
    }

    private boolean stillOwns(Owner owner) {
        return owner.task.phase != TaskPhase.ENDED
                || owner.task.endedAt.plus(owner.heldAfterEnd).isAfter(tables.now());
    }

    private Set<KindAndKey> keysOf(TaskRow task) {
        return byTask.getOrDefault(task.id, Set.of());
    }

    private void put(KindAndKey name, Owner owner) {
        Owner old = owners.put(name, owner);
        if (old != null) {
            keysOf(old.task).remove(name);
        }
        byTask.computeIfAbsent(owner.task.id, unused -> new HashSet<>()).add(name);
    }
}
