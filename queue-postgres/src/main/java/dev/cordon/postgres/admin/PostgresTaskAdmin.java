package dev.cordon.postgres.admin;

import dev.cordon.Changes;
import dev.cordon.TaskState;
import dev.cordon.postgres.connection.SqlExecutor;
import dev.cordon.postgres.jdbc.Sql;
import dev.cordon.postgres.task.BatchCounts;
import dev.cordon.postgres.task.KindTable;
import dev.cordon.postgres.task.StoredTasks;
import dev.cordon.postgres.task.StoredTasks.StateTable;
import dev.cordon.postgres.task.TaskFilterSql;
import dev.cordon.postgres.task.TickUpdates;
import dev.cordon.postgres.task.TransitionWriter;
import dev.cordon.spi.TaskAdmin;
import dev.cordon.spi.containment.DeathEvidence;
import dev.cordon.spi.containment.KindCounters;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskFilter;
import dev.cordon.spi.task.Transition;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** Changes tasks a page at a time, so that no transaction of Cordon's own is long and workers are never held up. */
public record PostgresTaskAdmin(SqlExecutor database, TransitionWriter mover) implements TaskAdmin {

    @Override
    public Changes transition(TaskFilter filter, Function<StoredTask, Optional<Transition>> rule) {
        return database.joining(executor -> new PostgresTaskAdmin(executor, mover).moveJoined(filter, rule));
    }

    private Changes moveJoined(TaskFilter filter, Function<StoredTask, Optional<Transition>> asked) {
        Function<StoredTask, Optional<Transition>> rule =
                database.isCallersTransaction() ? TransactionAge.adjust(database, asked) : asked;
        Set<Long> conflicts = new TreeSet<>();
        long moved = TaskIdPages.forEach(
                database,
                filter,
                page -> changePage(
                        affectedBy(page, rule),
                        filter,
                        false,
                        (handle, tasks) -> moveLocked(handle, tasks, rule, conflicts)));
        return new Changes(moved, List.copyOf(conflicts));
    }

    /** Returns how many tasks moved, and adds the failed tasks that cannot run again to the conflicts. */
    private int moveLocked(
            Handle handle,
            List<StoredTask> tasks,
            Function<StoredTask, Optional<Transition>> rule,
            Set<Long> conflicts) {
        List<Transition> moves = new ArrayList<>();
        int revived = 0;
        for (StoredTask task : tasks) {
            Optional<Transition> move = rule.apply(task);
            if (move.isEmpty() || task.state() != TaskState.FAILED) {
                move.ifPresent(moves::add);
            } else if (!task.replaced() && retakeKey(handle, task) && TickUpdates.reattach(handle, task.id())) {
                // At once, or the next task with its key would find the key free. It may be a tick again, too.
                mover.apply(handle, moves(StoredTasks.read(handle, List.of(task.id())), rule), null);
                revived++;
            } else {
                conflicts.add(task.id());
            }
        }
        mover.apply(handle, moves, null);
        return revived + moves.size();
    }

    @Override
    public long delete(TaskFilter filter, Function<StoredTask, Optional<Transition>> endTick) {
        Set<TaskState> states = new HashSet<>(filter.states());
        states.remove(TaskState.RUNNING);
        return database.joining(
                executor -> new PostgresTaskAdmin(executor, mover).deleteJoined(filter.withStates(states), endTick));
    }

    private long deleteJoined(TaskFilter filter, Function<StoredTask, Optional<Transition>> endTick) {
        return TaskIdPages.forEach(
                database,
                filter,
                page -> changePage(page, filter, true, (handle, tasks) -> deleteLocked(handle, tasks, endTick)));
    }

    private int deleteLocked(
            Handle handle, List<StoredTask> tasks, Function<StoredTask, Optional<Transition>> endTick) {
        mover.apply(handle, moves(tasks.stream().filter(StoredTask::recurring).toList(), endTick), null);
        BatchCounts.cancelled(
                handle,
                tasks.stream()
                        .filter(task -> !TaskFilterSql.FINISHED.contains(task.state()))
                        .map(StoredTask::id)
                        .toList());
        TransitionWriter.delete(handle, tasks.stream().map(StoredTask::id).toList());
        return tasks.size();
    }

    @Override
    public boolean setPaused(Pausable what, String name, boolean paused) {
        return database.transaction(handle -> {
            if (paused) {
                return handle.execute(
                                "INSERT INTO cordon.pause (what, name) VALUES (?, ?) ON CONFLICT DO NOTHING",
                                Sql.word(what),
                                name)
                        > 0;
            }
            mover.wake(handle);
            return handle.createUpdate("""
                                    DELETE FROM cordon.pause WHERE what = :what AND (name = :name OR what = 'kind' AND name IN (
                                        SELECT unnest(names) FROM cordon.kind WHERE name = :name))
                                    """)
                            .bind("what", Sql.word(what))
                            .bind("name", name)
                            .execute()
                    > 0;
        });
    }

    @Override
    public List<String> paused(Pausable what) {
        return database.call(
                handle -> handle.select("SELECT name FROM cordon.pause WHERE what = ? ORDER BY name", Sql.word(what))
                        .mapTo(String.class)
                        .list());
    }

    @Override
    public boolean releaseKind(String kind) {
        return database.transaction(handle -> {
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
        return !database.isCallersTransaction()
                ? page
                : database.call(handle -> StoredTasks.read(handle, page)).stream()
                        .filter(task -> rule.apply(task).isPresent())
                        .map(StoredTask::id)
                        .toList();
    }

    /**
     * Tasks that are locked are waited for one by one, since holding the others meanwhile would hold up their workers.
     *
     * @param withKeys whether the change needs the tasks' unique keys. A publisher locks a key before its task, so this does too.
     */
    private long changePage(
            List<Long> page,
            TaskFilter filter,
            boolean withKeys,
            BiFunction<Handle, List<StoredTask>, Integer> change) {
        boolean running = filter.states().contains(TaskState.RUNNING);
        StateTable[] tables = running && !database.isCallersTransaction()
                ? StateTable.values()
                : new StateTable[] {StateTable.WAITING, StateTable.READY, StateTable.ENDED};
        Set<Long> skipped = new TreeSet<>();
        long changed = database.transaction(handle -> {
            List<Long> locked = StoredTasks.tryLock(handle, withKeys ? tryLockKeys(handle, page) : page, tables);
            skipped.addAll(page);
            locked.forEach(skipped::remove);
            return change.apply(handle, matching(StoredTasks.read(handle, locked), filter));
        });
        for (long id : skipped) {
            changed += database.transaction(handle -> {
                if (withKeys) {
                    handle.execute("SELECT FROM cordon.task_key WHERE task_id = ? ORDER BY kind FOR UPDATE", id);
                }
                return change.apply(handle, matching(StoredTasks.lockOne(handle, id, tables), filter));
            });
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

    private static List<Transition> moves(List<StoredTask> tasks, Function<StoredTask, Optional<Transition>> rule) {
        return tasks.stream().map(rule).flatMap(Optional::stream).toList();
    }

    private static boolean retakeKey(Handle handle, StoredTask task) {
        return handle.createQuery("""
                        SELECT CASE WHEN unique_key IS NULL THEN true ELSE cordon.take_key(
                            coalesce((SELECT names FROM cordon.kind WHERE name = t.kind), ARRAY[t.kind COLLATE "default"]),
                            unique_key, id, key_held_for, false) IS NULL END
                        FROM cordon.task t WHERE id = :id
                        """)
                .bind("id", task.id())
                .mapTo(boolean.class)
                .one();
    }
}
