package dev.cordon.postgres.admin;

import dev.cordon.ChangePreview;
import dev.cordon.postgres.task.StoredTasks;
import dev.cordon.postgres.task.TickUpdates;
import dev.cordon.spi.task.StoredTask;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/** Gives failed tasks what they need to run again: their unique keys, and their places as the ticks of their schedules. */
final class FailedTasks {
    private static final String NEEDS = """
            SELECT id, unique_key, schedule IS NOT NULL AS tick FROM cordon.task
            WHERE id = ANY ((SELECT :ids)::bigint[]) AND (unique_key IS NOT NULL OR schedule IS NOT NULL)
            """;

    /** Returns the tasks whose keys other tasks have. */
    private static final String TAKE_KEYS = """
            SELECT id FROM (
                SELECT id, kind, unique_key, key_held_for FROM cordon.task
                WHERE id = ANY ((SELECT :ids)::bigint[]) ORDER BY id OFFSET 0) t
            WHERE cordon.take_key(
                coalesce((SELECT names FROM cordon.kind WHERE name = t.kind), ARRAY[t.kind COLLATE "default"]),
                unique_key, id, key_held_for, false) IS NOT NULL
            """;

    /** Of several tasks with one key or schedule, the first gets it. */
    private static final String CONFLICTS = """
            SELECT id, refusal FROM (
                SELECT id, CASE
                    WHEN replaced THEN 'replaced'
                    WHEN unique_key IS NOT NULL AND (
                        row_number() OVER (PARTITION BY names[1], unique_key, replaced ORDER BY id) > 1
                        OR cordon.key_holder(names, unique_key, id) IS NOT NULL) THEN 'key_taken'
                    WHEN schedule IS NOT NULL AND (
                        row_number() OVER (PARTITION BY schedule ORDER BY id) > 1
                        OR NOT EXISTS (SELECT FROM cordon.schedule WHERE name = t.schedule AND NOT removed AND task_id IS NULL))
                        THEN 'schedule_taken' END AS refusal
                FROM cordon.task t, coalesce((SELECT names FROM cordon.kind WHERE name = t.kind), ARRAY[t.kind COLLATE "default"]) AS names
                WHERE id = ANY ((SELECT :ids)::bigint[])) checked
            WHERE refusal IS NOT NULL
            """;

    private FailedTasks() {}

    private record Needs(long id, Optional<String> uniqueKey, boolean tick) {}

    /**
     * Passes the tasks that may run again to {@code retry}, in groups, and returns the ids of the others. No key occurs twice
     * in a group, since a key counts as free until its task has been retried.
     */
    static List<Long> restore(Handle handle, List<StoredTask> failed, Consumer<List<StoredTask>> retry) {
        Map<Long, Needs> needs = needs(handle, failed);
        List<Long> conflicts = new ArrayList<>();
        for (List<StoredTask> group : withDistinctKeys(failed, needs)) {
            Set<Long> keyTaken = takeKeys(
                    handle,
                    group.stream()
                            .filter(task -> !task.replaced() && key(task, needs).isPresent())
                            .map(StoredTask::id)
                            .toList());
            List<StoredTask> restored = new ArrayList<>();
            for (StoredTask task : group) {
                Needs need = needs.get(task.id());
                if (task.replaced() || keyTaken.contains(task.id())) {
                    conflicts.add(task.id());
                } else if (need == null || !need.tick()) {
                    restored.add(task);
                } else if (TickUpdates.reattach(handle, task.id())) {
                    // It is read again, since it is now its schedule's tick.
                    restored.addAll(StoredTasks.read(handle, List.of(task.id())));
                } else {
                    conflicts.add(task.id());
                }
            }
            retry.accept(restored);
        }
        return conflicts;
    }

    private record Conflict(long id, ChangePreview.Refusal refusal) {}

    /** Predicts which tasks {@link #restore} would refuse. */
    static Map<Long, ChangePreview.Refusal> conflicts(Handle handle, List<Long> ids) {
        return handle.createQuery(CONFLICTS)
                .bindArray("ids", Long.class, ids)
                .mapTo(Conflict.class)
                .collect(Collectors.toMap(Conflict::id, Conflict::refusal));
    }

    private static Map<Long, Needs> needs(Handle handle, List<StoredTask> tasks) {
        return tasks.isEmpty()
                ? Map.of()
                : handle.createQuery(NEEDS)
                        .bindArray(
                                "ids",
                                Long.class,
                                tasks.stream().map(StoredTask::id).toList())
                        .mapTo(Needs.class)
                        .collect(Collectors.toMap(Needs::id, need -> need));
    }

    private static List<List<StoredTask>> withDistinctKeys(List<StoredTask> tasks, Map<Long, Needs> needs) {
        List<List<StoredTask>> groups = new ArrayList<>();
        Set<String> keys = new HashSet<>();
        for (StoredTask task : tasks) {
            Optional<String> key = key(task, needs);
            if (groups.isEmpty() || key.filter(keys::contains).isPresent()) {
                groups.add(new ArrayList<>());
                keys.clear();
            }
            groups.get(groups.size() - 1).add(task);
            key.ifPresent(keys::add);
        }
        return groups;
    }

    private static Optional<String> key(StoredTask task, Map<Long, Needs> needs) {
        return Optional.ofNullable(needs.get(task.id())).flatMap(Needs::uniqueKey);
    }

    private static Set<Long> takeKeys(Handle handle, List<Long> ids) {
        return ids.isEmpty()
                ? Set.of()
                : handle.createQuery(TAKE_KEYS)
                        .bindArray("ids", Long.class, ids)
                        .mapTo(Long.class)
                        .set();
    }
}
