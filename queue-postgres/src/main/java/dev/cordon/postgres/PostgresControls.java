package dev.cordon.postgres;

import dev.cordon.Changes;
import dev.cordon.TaskState;
import dev.cordon.spi.Controls;
import dev.cordon.spi.Entry;
import dev.cordon.spi.KindStanding;
import dev.cordon.spi.Move;
import dev.cordon.spi.Scene;
import dev.cordon.spi.TaskFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** Changes tasks a page at a time, so that no transaction is long and workers are never held up. */
record PostgresControls(Database database, Mover mover) implements Controls {
    private static final int PAGE = 1000;

    /** Each locks by primary key. Waiting comes first, so that a task which is promoted meanwhile is found in ready. */
    private static final List<String> LOCKS = List.of("""
            SELECT *, cordon.waiting_state(run_at, reason) AS state, extract(epoch FROM run_at - now()) AS due_in
            FROM cordon.waiting WHERE task_id = ANY (:ids) ORDER BY task_id FOR UPDATE
            """, """
            SELECT *, 'ready' AS state, 'backlog' AS lane, 0 AS interruptions, extract(epoch FROM run_at - now()) AS due_in
            FROM cordon.ready WHERE task_id = ANY (:ids) ORDER BY task_id FOR UPDATE
            """, """
            SELECT e.*, t.queue, t.kind, t.payload_bytes, 'backlog' AS lane, extract(epoch FROM run_at - now()) AS due_in
            FROM cordon.ended e JOIN cordon.task t ON t.id = e.task_id
            WHERE e.task_id = ANY (:ids) AND t.id = ANY (:ids) ORDER BY task_id FOR UPDATE OF e
            """);

    @Override
    public Changes move(TaskFilter filter, Function<Entry, Optional<Move>> rule) {
        List<Long> conflicts = new ArrayList<>();
        long moved = forEachPage(filter, (handle, tasks) -> {
            List<Move> moves = new ArrayList<>();
            for (Entry task : tasks) {
                Optional<Move> move = rule.apply(task);
                if (move.isPresent() && task.state() == TaskState.FAILED && !retakeKey(handle, task)) {
                    conflicts.add(task.id());
                } else {
                    move.ifPresent(moves::add);
                }
            }
            mover.apply(handle, moves, null);
            return moves.size();
        });
        return new Changes(moved, conflicts);
    }

    @Override
    public long delete(TaskFilter filter) {
        return forEachPage(filter, (handle, tasks) -> {
            List<Long> ids = tasks.stream().map(Entry::id).toList();
            Mover.vacate(handle, ids);
            return handle.createUpdate("""
                            WITH keys AS (DELETE FROM cordon.task_key WHERE task_id = ANY (:ids)),
                                 events AS (DELETE FROM cordon.event WHERE task_id = ANY (:ids))
                            DELETE FROM cordon.task WHERE id = ANY (:ids)
                            """).bindArray("ids", Long.class, ids).execute();
        });
    }

    @Override
    public boolean reopen(String kind) {
        return database.transaction(handle -> {
            Scene.Kind stored = Kinds.lock(handle, List.of(kind)).get(kind);
            boolean onTrial = stored != null && stored.standing().onTrial();
            if (onTrial) {
                Kinds.update(handle, kind, KindStanding.CLEAN);
            }
            return onTrial;
        });
    }

    /** Tasks enqueued after it began are left alone, so that it ends however fast they come. */
    private long forEachPage(TaskFilter filter, BiFunction<Handle, List<Entry>, Integer> change) {
        long newest = database.call(handle -> handle.createQuery("SELECT coalesce(max(id), 0) FROM cordon.task")
                .mapTo(long.class)
                .one());
        long changed = 0;
        List<Long> ids = page(filter, newest);
        while (!ids.isEmpty()) {
            List<Long> page = ids;
            changed += database.transaction(handle -> change.apply(handle, lock(handle, page, filter)));
            ids = page.size() < PAGE ? List.of() : page(filter.after(page.get(PAGE - 1)), newest);
        }
        return changed;
    }

    private List<Long> page(TaskFilter filter, long newest) {
        return database.call(
                handle -> Filters.select(handle, "id", filter, "AND id <= :newest ORDER BY id LIMIT :limit")
                        .bind("newest", newest)
                        .bind("limit", PAGE)
                        .mapTo(long.class)
                        .list());
    }

    /** A task's state may have changed since it was listed. */
    private static List<Entry> lock(Handle handle, List<Long> ids, TaskFilter filter) {
        return LOCKS.stream()
                .flatMap(sql ->
                        handle.createQuery(sql).bindArray("ids", Long.class, ids).map(Entries::read).list().stream())
                .filter(task -> filter.states().contains(task.state()))
                .toList();
    }

    private static boolean retakeKey(Handle handle, Entry task) {
        return handle.createQuery("""
                        WITH keyed AS (SELECT id, kind, unique_key FROM cordon.task WHERE id = :id AND unique_key IS NOT NULL),
                             taken AS (INSERT INTO cordon.task_key (task_id, kind, key) SELECT * FROM keyed
                                       ON CONFLICT DO NOTHING RETURNING task_id)
                        SELECT EXISTS (SELECT FROM taken) OR NOT EXISTS (SELECT FROM keyed)
                        """)
                .bind("id", task.id())
                .mapTo(boolean.class)
                .one();
    }
}
