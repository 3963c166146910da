package dev.cordon.postgres.task;

import dev.cordon.Children;
import dev.cordon.TaskState;
import dev.cordon.admin.AdminPolicy;
import dev.cordon.postgres.jdbc.SqlValues;
import dev.cordon.spi.task.Transition;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Writes the transitions that policies decide on, in one round trip unless a tick is to wait or children may have to be cancelled. The transaction must have
 * locked each task's row, unless the task is running and is only to be told to stop.
 */
public record TransitionWriter(boolean notifications) {
    /** The subqueries keep the planner from counting the ids, for the reason that {@link StoredTasks} gives. */
    private static final String DELETE_PENDING = """
            WITH moved AS MATERIALIZED (SELECT ?::bigint[] AS ids),
                 if_ready AS (DELETE FROM cordon.ready WHERE task_id = ANY ((TABLE moved)::bigint[]))
            DELETE FROM cordon.waiting WHERE task_id = ANY ((TABLE moved)::bigint[])
            """;

    private static final String DELETE_RUNNING =
            "DELETE FROM cordon.running WHERE task_id = ANY ((SELECT ?::bigint[])::bigint[])";

    private static final String DELETE_ENDED =
            "DELETE FROM cordon.ended WHERE task_id = ANY ((SELECT ?::bigint[])::bigint[])";

    /**
     * A task goes to {@code ready} if it is due, in the backlog lane and not parked, and otherwise to {@code waiting}. The locks
     * keep a task from being parked behind a row that a worker deletes without seeing the task, or has deleted since the
     * transaction's snapshot.
     */
    private static final String TO_READY_OR_WAITING = """
            WITH moved AS (
                SELECT moved.*, task.*, now() + due_in::interval AS run_at,
                       paused OR EXISTS (SELECT FROM cordon.replacement WHERE task_id = moved.task_id FOR KEY SHARE OFFSET 0)
                              OR EXISTS (SELECT FROM cordon.stuck_run WHERE task_id = moved.task_id FOR KEY SHARE OFFSET 0) AS parked
                FROM unnest(?::bigint[], ?::integer[], ?::integer[], ?::text[], ?::text[], ?::text[], ?::text[], ?::float8[], ?::boolean[])
                        AS moved (task_id, attempts, interruptions, trouble, due_in, lane, reason, suspicion, paused),
                    LATERAL (SELECT payload_bytes, priority, queue, kind, cordon.flow(flow_key) AS flow
                             FROM cordon.task WHERE id = task_id OFFSET 0) task
            ), placed AS (
                SELECT *, run_at <= now() AND lane = 'backlog' AND NOT parked AS is_ready FROM moved
            ), if_ready AS (
                INSERT INTO cordon.ready (task_id, run_at, payload_bytes, attempts, priority, queue, kind, trouble, flow, xid)
                SELECT task_id, run_at, payload_bytes, attempts, priority, queue, kind, trouble::jsonb, flow, cordon.turn(flow)
                FROM placed WHERE is_ready
            )
            INSERT INTO cordon.waiting (task_id, run_at, suspicion, payload_bytes, attempts, interruptions, priority,
                                        parked, lane, reason, queue, kind, trouble, flow)
            SELECT task_id, run_at, suspicion, payload_bytes, attempts, interruptions, priority,
                   parked, lane, reason, queue, kind, trouble::jsonb, flow
            FROM placed WHERE NOT is_ready
            """;

    private static final String TO_ENDED = """
            INSERT INTO cordon.ended (task_id, run_at, payload_bytes, attempts, interruptions, outcome_unknown, state, lane,
                                      queue, kind, trouble, flow)
            SELECT task_id, now() + due_in::interval, payload_bytes, attempts, interruptions, outcome_unknown, state, lane,
                   queue, kind, trouble::jsonb, flow
            FROM unnest(?::bigint[], ?::integer[], ?::integer[], ?::text[], ?::text[], ?::text[], ?::text[], ?::boolean[])
                     AS moved (task_id, attempts, interruptions, trouble, due_in, lane, state, outcome_unknown),
                 LATERAL (SELECT payload_bytes, queue, kind, cordon.flow(flow_key) AS flow
                          FROM cordon.task WHERE id = task_id OFFSET 0) task
            """;

    private static final String IN_PLACE = """
            WITH changed AS (
                SELECT * FROM unnest(?::bigint[], ?::integer[], ?::integer[], ?::text[], ?::text[], ?::float8[])
                    AS changed (id, attempts, interruptions, trouble, lane, suspicion)
            ), if_waiting AS (
                UPDATE cordon.waiting SET (attempts, interruptions, trouble, lane, suspicion) = (
                    SELECT attempts, interruptions, trouble::jsonb, lane, suspicion FROM changed WHERE id = task_id)
                WHERE task_id = ANY (ARRAY(SELECT id FROM changed))
            )
            UPDATE cordon.running SET (attempts, interruptions, trouble, lane) = (
                SELECT attempts, interruptions, trouble::jsonb, lane FROM changed WHERE id = task_id)
            WHERE task_id = ANY (ARRAY(SELECT id FROM changed))
            """;

    private static final String HOLD_KEYS = """
            INSERT INTO cordon.key_hold (task_id, kind, flow_key, flow, until)
            SELECT task_id, kind, flow_key, cordon.flow(flow_key), now() + length::interval
            FROM unnest(?::bigint[], ?::text[], ?::text[], ?::text[]) AS hold (task_id, kind, flow_key, length)
            """;

    private static final String STOPPING = "INSERT INTO cordon.cancellation (task_id) SELECT unnest(?::bigint[])";

    private static final String DROP_PASSED_DEADLINES =
            "DELETE FROM cordon.deadline WHERE task_id = ANY ((SELECT ?::bigint[])::bigint[]) AND at <= clock_timestamp()";
    private static final String FORGET_STEPS =
            "SELECT unnest(cordon.forget_steps(id, step)) FROM unnest(:ids::bigint[], :steps::text[]) AS retried (id, step)";
    private static final String CHILDREN =
            "SELECT task_id FROM cordon.child WHERE parent_id = ANY ((SELECT :ids)::bigint[])";
    private static final String CLEAN_UPS =
            "SELECT task_id FROM cordon.clean_up WHERE of_task = ANY ((SELECT :ids)::bigint[])";
    private static final String WAKE = "SELECT cordon.wake()";

    /** Writes the transitions and their events, which name the given worker, if any. A task may have only one transition. */
    public void apply(Handle handle, List<Transition> transitions, @Nullable String worker) {
        apply(handle, transitions, worker, List.of());
    }

    /** The same, for the transitions that end a live worker's runs. Clean runs reset the counters of their kinds. */
    public void applyToRuns(Handle handle, List<Transition> transitions, String worker) {
        apply(
                handle,
                transitions,
                worker,
                transitions.stream()
                        .filter(Transition::followsCleanRun)
                        .map(each -> each.task().kind())
                        .distinct()
                        .toList());
    }

    private void apply(Handle handle, List<Transition> transitions, @Nullable String worker, List<String> cleanKinds) {
        List<Transition> waiting = filter(transitions, each -> each.to() instanceof Transition.Waiting);
        List<Transition> ended = filter(transitions, each -> each.to() instanceof Transition.Ended);
        Set<Long> paused =
                TickUpdates.refresh(handle, ids(waiting, each -> each.task().recurring()));
        Pipeline writes = new Pipeline();
        deleteStateRows(writes, Stream.concat(waiting.stream(), ended.stream()).toList());
        insertWaiting(writes, waiting, paused);
        insertEnded(writes, ended);
        withCounters(writes, IN_PLACE, filter(transitions, each -> each.to() instanceof Transition.InPlace))
                .texts(each -> SqlValues.word(inPlace(each).lane()))
                .doubles(each -> inPlace(each).suspicion());
        writes.addForIds(STOPPING, ids(transitions, each -> each.to() instanceof Transition.Stopping));
        writes.add(HOLD_KEYS, filter(transitions, each -> !each.keyHold().isZero()))
                .longs(each -> each.task().id())
                .texts(each -> each.task().kind())
                .texts(each -> each.task().flowKey().orElseThrow())
                .texts(each -> each.keyHold().toString());
        TaskHistory.append(writes, transitions, worker);
        Predicate<Transition> hadFailed = each -> each.task().state() == TaskState.FAILED;
        BatchCounts.failed(writes, ids(ended, each -> ended(each).state() == TaskState.FAILED));
        BatchCounts.cancelled(writes, ids(ended, each -> ended(each).state() == TaskState.CANCELLED));
        BatchCounts.reopen(writes, ids(waiting, hadFailed));
        BatchCounts.noLongerFailed(writes, ids(transitions, hadFailed));
        writes.addForIds(DROP_PASSED_DEADLINES, ids(waiting, hadFailed));
        startDependents(writes, waiting, ended);
        writes.add("SELECT cordon.reset_kinds(?::text[])", cleanKinds).texts(kind -> kind);
        if (notifications) {
            writes.add(WAKE, filter(waiting, each -> isDue(each, paused)));
        }
        writes.execute(handle);
        completeCancellations(
                handle,
                forgetSteps(handle, filter(waiting, each -> each.fromStep().isPresent())));
        cancelTrees(handle, childrenOf(handle, ids(ended, Transition::cancelsChildren)));
        cancelTrees(handle, linked(handle, CLEAN_UPS, ids(waiting, hadFailed)));
    }

    /** Ends the waits that are over, and enqueues the clean-ups. */
    private void startDependents(Pipeline writes, List<Transition> waiting, List<Transition> ended) {
        addStarting(
                writes,
                "cordon.resume(?::bigint[])",
                filter(waiting, each -> waiting(each).reason() == Transition.Reason.WAIT));
        addStarting(writes, "cordon.wake_parents(?::bigint[])", ended);
        addStarting(
                        writes,
                        "cordon.enqueue_clean_ups(?::bigint[], ?::text[], ?::text[])",
                        filter(ended, each -> each.givesUp().isPresent()))
                .texts(each -> SqlValues.word(each.givesUp().orElseThrow()))
                .texts(Transition::reason);
    }

    /** Adds the call of a function that takes the tasks' ids first, and returns how many tasks it made ready. */
    private Pipeline.Parameters<Transition> addStarting(Pipeline writes, String call, List<Transition> transitions) {
        return writes.add(notifications ? "SELECT cordon.wake() WHERE " + call + " > 0" : "SELECT " + call, transitions)
                .longs(each -> each.task().id());
    }

    public static List<Long> childrenOf(Handle handle, List<Long> parents) {
        return linked(handle, CHILDREN, parents);
    }

    private static List<Long> linked(Handle handle, String sql, List<Long> ids) {
        return ids.isEmpty()
                ? List.of()
                : handle.createQuery(sql)
                        .bindArray("ids", Long.class, ids)
                        .mapTo(Long.class)
                        .list();
    }

    /** Cancels tasks and all their descendants. */
    public void cancelTrees(Handle handle, List<Long> roots) {
        if (!roots.isEmpty()) {
            completeCancellations(
                    handle,
                    handle.createQuery("SELECT unnest(cordon.cancel_trees(:roots))")
                            .bindArray("roots", Long.class, roots)
                            .mapTo(Long.class)
                            .list());
        }
    }

    /** Ends the marked tasks that are neither running nor locked. Workers end the others, and any beyond one step's worth. */
    private void completeCancellations(Handle handle, List<Long> marked) {
        if (!marked.isEmpty()) {
            List<Long> locked = StoredTasks.tryLock(
                    handle,
                    marked.subList(0, Math.min(marked.size(), Children.MAX_TASKS)),
                    StoredTasks.StateTable.WAITING,
                    StoredTasks.StateTable.READY);
            apply(
                    handle,
                    StoredTasks.read(handle, locked).stream()
                            .map(AdminPolicy::refresh)
                            .toList(),
                    null);
        }
    }

    /** Returns the children that it has marked as cancelled. */
    private static List<Long> forgetSteps(Handle handle, List<Transition> transitions) {
        return transitions.isEmpty()
                ? List.of()
                : handle.createQuery(FORGET_STEPS)
                        .bindArray("ids", Long.class, ids(transitions, each -> true))
                        .bindArray(
                                "steps",
                                String.class,
                                transitions.stream()
                                        .map(each -> each.fromStep().orElseThrow())
                                        .toList())
                        .mapTo(Long.class)
                        .list();
    }

    public void wake(Handle handle) {
        if (notifications) {
            handle.execute(WAKE);
        }
    }

    /**
     * Removes tasks altogether. None may be running.
     *
     * @param unfinished those of the tasks that their batches are to count as cancelled
     */
    public static void delete(Handle handle, List<Long> ids, List<Long> unfinished) {
        Pipeline writes = new Pipeline();
        BatchCounts.cancelled(writes, unfinished);
        writes.addForIds(DELETE_PENDING, ids);
        writes.addForIds(DELETE_ENDED, ids);
        writes.addForIds("SELECT cordon.wake_parents(?::bigint[])", unfinished);
        TickUpdates.end(writes, ids);
        writes.addForIds("SELECT cordon.forget(?::bigint[])", ids);
        writes.execute(handle);
    }

    private static void deleteStateRows(Pipeline writes, List<Transition> moved) {
        Predicate<Transition> wasRunning = each -> each.task().state() == TaskState.RUNNING;
        Predicate<Transition> hadEnded =
                each -> TaskFilterSql.FINISHED.contains(each.task().state());
        writes.addForIds(DELETE_PENDING, ids(moved, wasRunning.or(hadEnded).negate()));
        writes.addForIds(DELETE_RUNNING, ids(moved, wasRunning));
        writes.addForIds(DELETE_ENDED, ids(moved, hadEnded));
    }

    private static void insertWaiting(Pipeline writes, List<Transition> waiting, Set<Long> paused) {
        withCounters(writes, TO_READY_OR_WAITING, waiting)
                .texts(each -> waiting(each).dueIn().toString())
                .texts(each -> SqlValues.word(waiting(each).lane()))
                .texts(each -> SqlValues.word(waiting(each).reason()))
                .doubles(each -> waiting(each).suspicion())
                .booleans(each -> paused.contains(each.task().id()));
    }

    private static void insertEnded(Pipeline writes, List<Transition> ended) {
        withCounters(writes, TO_ENDED, ended)
                .texts(each -> each.dueInAfterEnd().toString())
                .texts(each -> SqlValues.word(ended(each).nextTick().lane()))
                .texts(each -> SqlValues.word(ended(each).state()))
                .booleans(each -> ended(each).outcomeUnknown());
        TickUpdates.end(writes, ids(ended, each -> true));
        TickUpdates.saveCountersForNextTicks(
                writes, filter(ended, each -> each.task().recurring()));
    }

    private static boolean isDue(Transition transition, Set<Long> paused) {
        return waiting(transition).dueIn().compareTo(Duration.ZERO) <= 0
                && !paused.contains(transition.task().id());
    }

    /** Adds a statement whose first four columns are the task's id and its counters. */
    private static Pipeline.Parameters<Transition> withCounters(
            Pipeline writes, String sql, List<Transition> transitions) {
        return writes.add(sql, transitions)
                .longs(each -> each.task().id())
                .ints(each -> each.counters().attempts())
                .ints(each -> each.counters().interruptions())
                .texts(each -> CountersJson.json(each.counters()));
    }

    private static List<Transition> filter(List<Transition> transitions, Predicate<Transition> wanted) {
        return transitions.stream().filter(wanted).toList();
    }

    private static List<Long> ids(List<Transition> transitions, Predicate<Transition> wanted) {
        return transitions.stream().filter(wanted).map(each -> each.task().id()).toList();
    }

    private static Transition.Waiting waiting(Transition transition) {
        return (Transition.Waiting) transition.to();
    }

    private static Transition.Ended ended(Transition transition) {
        return (Transition.Ended) transition.to();
    }

    private static Transition.InPlace inPlace(Transition transition) {
        return (Transition.InPlace) transition.to();
    }
}
