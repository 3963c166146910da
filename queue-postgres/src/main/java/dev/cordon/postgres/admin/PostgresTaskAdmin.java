package dev.cordon.postgres.admin;

import dev.cordon.ChangePreview;
import dev.cordon.Changes;
import dev.cordon.TaskState;
import dev.cordon.postgres.connection.SqlExecutor;
import dev.cordon.postgres.task.KindTable;
import dev.cordon.postgres.task.StoredTasks;
import dev.cordon.postgres.task.StoredTasks.StateTable;
import dev.cordon.postgres.task.TaskFilterSql;
import dev.cordon.postgres.task.TransitionWriter;
import dev.cordon.spi.TaskAdmin;
import dev.cordon.spi.containment.DeathEvidence;
import dev.cordon.spi.containment.KindCounters;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskFilter;
import dev.cordon.spi.task.Transition;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** Applies operators' changes a page at a time, so that Cordon's own transactions are short and do not delay workers. */
public record PostgresTaskAdmin(SqlExecutor executor, TransitionWriter transitions) implements TaskAdmin {

    @Override
    public Changes transition(TaskFilter filter, Function<StoredTask, Optional<Transition>> rule) {
        return executor.joining(
                executor -> new PostgresTaskAdmin(executor, transitions).transitionJoined(filter, rule));
    }

    private Changes transitionJoined(TaskFilter filter, Function<StoredTask, Optional<Transition>> asked) {
        Function<StoredTask, Optional<Transition>> rule =
                executor.isCallersTransaction() ? TransactionAge.adjust(executor, asked) : asked;
        Set<Long> conflicts = new TreeSet<>();
        long moved = TaskIdPages.forEach(
                executor,
                filter,
                page -> changePage(
                        affectedBy(page, rule),
                        filter,
                        false,
                        (handle, tasks) -> transitionLocked(handle, tasks, rule, conflicts)));
        return new Changes(moved, List.copyOf(conflicts));
    }

    /** Returns how many tasks moved, and adds the failed tasks that cannot run again to the conflicts. */
    private int transitionLocked(
            Handle handle,
            List<StoredTask> tasks,
            Function<StoredTask, Optional<Transition>> rule,
            Set<Long> conflicts) {
        List<Transition> decided = new ArrayList<>();
        List<StoredTask> failed = new ArrayList<>();
        for (StoredTask task : tasks) {
            Optional<Transition> transition = rule.apply(task);
            if (transition.isPresent() && task.state() == TaskState.FAILED) {
                failed.add(task);
            } else {
                transition.ifPresent(decided::add);
            }
        }
        // A retry may cancel children, so the tasks that could be among them move first.
        transitions.apply(handle, decided, null);
        List<Long> refused = FailedTasks.restore(
                handle, failed, restored -> transitions.apply(handle, decide(restored, rule), null));
        conflicts.addAll(refused);
        return decided.size() + failed.size() - refused.size();
    }

    @Override
    public long delete(TaskFilter filter, Function<StoredTask, Optional<Transition>> endTick) {
        Set<TaskState> states = new HashSet<>(filter.states());
        states.remove(TaskState.RUNNING);
        return executor.joining(executor ->
                new PostgresTaskAdmin(executor, transitions).deleteJoined(filter.withStates(states), endTick));
    }

    private long deleteJoined(TaskFilter filter, Function<StoredTask, Optional<Transition>> endTick) {
        return TaskIdPages.forEach(
                executor,
                filter,
                page -> changePage(page, filter, true, (handle, tasks) -> deleteLocked(handle, tasks, endTick)));
    }

    private int deleteLocked(
            Handle handle, List<StoredTask> tasks, Function<StoredTask, Optional<Transition>> endTick) {
        List<Long> ids = tasks.stream().map(StoredTask::id).toList();
        List<StoredTask> ticks = tasks.stream().filter(StoredTask::recurring).toList();
        transitions.apply(handle, decide(ticks, endTick), null);
        // Ending a tick may have cancelled others of these tasks.
        List<Long> unfinished = (ticks.isEmpty() ? tasks : StoredTasks.read(handle, ids))
                .stream()
                        .filter(task -> !TaskFilterSql.FINISHED.contains(task.state()))
                        .map(StoredTask::id)
                        .toList();
        List<Long> children = TransitionWriter.childrenOf(handle, unfinished);
        TransitionWriter.delete(handle, ids, unfinished);
        transitions.cancelTrees(handle, children);
        return tasks.size();
    }

    @Override
    public List<StoredTask> read(List<Long> ids) {
        return executor.call(handle -> StoredTasks.read(handle, ids));
    }

    @Override
    public Map<Long, ChangePreview.Refusal> retryConflicts(List<Long> ids) {
        return ids.isEmpty() ? Map.of() : executor.call(handle -> FailedTasks.conflicts(handle, ids));
    }

    @Override
    public boolean signal(long taskId, String name, byte[] value) {
        return executor.joining(joined -> joined.call(handle -> handle.select(
                                "SELECT cordon.put_signal(?, ?, ?, ?)",
                                taskId,
                                name,
                                value,
                                transitions.notifications())
                        .mapTo(Boolean.class)
                        .findOne()))
                .orElseThrow(() -> TaskAdmin.tooManySignalsError(taskId));
    }

    @Override
    public boolean setPaused(Pausable what, String name, boolean paused) {
        return executor.transaction(handle -> {
            if (paused) {
                return handle.execute(
                                "INSERT INTO cordon.pause (what, name) VALUES (?, ?) ON CONFLICT DO NOTHING",
                                what,
                                name)
                        > 0;
            }
            transitions.wake(handle);
            return handle.createUpdate("""
                                    DELETE FROM cordon.pause WHERE what = :what AND (name = :name OR what = 'kind' AND name IN (
                                        SELECT unnest(names) FROM cordon.kind WHERE name = :name))
                                    """)
                            .bind("what", what)
                            .bind("name", name)
                            .execute()
                    > 0;
        });
    }

    @Override
    public List<String> paused(Pausable what) {
        return executor.call(handle -> handle.select("SELECT name FROM cordon.pause WHERE what = ? ORDER BY name", what)
                .mapTo(String.class)
                .list());
    }

    @Override
    public boolean releaseKind(String kind) {
        return executor.transaction(handle -> {
            DeathEvidence.Kind stored = KindTable.lock(handle, List.of(kind)).get(kind);
            boolean onTrial = stored != null && stored.counters().onTrial();
            if (onTrial) {
                KindTable.update(handle, kind, KindCounters.CLEAN);
            }
            return onTrial;
        });
    }

    /** A caller's transaction keeps its locks, so it takes none on a task that it would leave as it is. */
    private List<Long> affectedBy(List<Long> page, Function<StoredTask, Optional<Transition>> rule) {
        return !executor.isCallersTransaction()
                ? page
                : executor.call(handle -> StoredTasks.read(handle, page)).stream()
                        .filter(task -> rule.apply(task).isPresent())
                        .map(StoredTask::id)
                        .toList();
    }

    /**
     * Changes together the tasks that it can lock at once. The others are locked, or moving between states. It waits for a few of
     * those one by one, since keeping others locked meanwhile would delay their workers, and then tries the rest together again.
     *
     * @param withKeys whether the change needs the tasks' unique keys. A publisher locks a key before its task, so this does too.
     */
    private long changePage(
            List<Long> page,
            TaskFilter filter,
            boolean withKeys,
            BiFunction<Handle, List<StoredTask>, Integer> change) {
        boolean running = filter.states().contains(TaskState.RUNNING);
        StateTable[] tables = running && !executor.isCallersTransaction()
                ? StateTable.values()
                : new StateTable[] {StateTable.WAITING, StateTable.READY, StateTable.ENDED};
        Set<Long> left = new LinkedHashSet<>(page);
        long changed = 0;
        for (int alone = 1; !left.isEmpty(); ) {
            List<Long> tried = List.copyOf(left);
            changed += executor.transaction(handle -> {
                List<Long> locked = StoredTasks.tryLock(handle, withKeys ? tryLockKeys(handle, tried) : tried, tables);
                left.addAll(tried); // The transaction may be a repetition.
                locked.forEach(left::remove);
                return change.apply(handle, matching(StoredTasks.read(handle, locked), filter));
            });
            // A task that has been deleted can never be locked, so tries that gain little must become rare.
            alone = tried.size() - left.size() < alone ? 2 * alone : alone;
            for (long id : left.stream().limit(alone).toList()) {
                changed += executor.transaction(handle -> {
                    if (withKeys) {
                        handle.execute("SELECT FROM cordon.task_key WHERE task_id = ? ORDER BY kind FOR UPDATE", id);
                    }
                    return change.apply(handle, matching(StoredTasks.lockOne(handle, id, tables), filter));
                });
                left.remove(id);
            }
        }
        return changed;
    }

    /** Returns the tasks of which no key is locked by another transaction. */
    private static List<Long> tryLockKeys(Handle handle, List<Long> ids) {
        return handle.createQuery("""
                        SELECT id FROM unnest(:ids::bigint[]) id
                        WHERE (SELECT count(*) FROM cordon.task_key WHERE task_id = id)
                            = (SELECT count(*) FROM (SELECT FROM cordon.task_key WHERE task_id = id FOR UPDATE SKIP LOCKED) locked)
                        """)
                .bindArray("ids", Long.class, ids)
                .mapTo(Long.class)
                .list();
    }

    /** A task's state may have changed since it was listed. */
    private static List<StoredTask> matching(List<StoredTask> tasks, TaskFilter filter) {
        return tasks.stream()
                .filter(task -> filter.states().contains(task.state()))
                .toList();
    }

    private static List<Transition> decide(List<StoredTask> tasks, Function<StoredTask, Optional<Transition>> rule) {
        return tasks.stream().map(rule).flatMap(Optional::stream).toList();
    }
}
