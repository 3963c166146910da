package dev.cordon.postgres.task;

import dev.cordon.TaskState;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.Transition;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/**
 * Writes the transitions that policies decide on. The transaction must have locked each task's row, unless the task is
 * running and is only to be told to stop.
 */
public record TransitionWriter(boolean notifications) {
    private static final String TO_READY = """
            INSERT INTO cordon.ready (task_id, run_at, payload_bytes, attempts, priority, queue, kind, trouble, flow, xid)
            SELECT id, now() + :dueIn::interval, payload_bytes, :attempts, priority, queue, kind, :trouble::jsonb,
                   cordon.flow(flow_key), cordon.turn(cordon.flow(flow_key))
            FROM cordon.task WHERE id = :id
            """;

    private static final String TO_WAITING = """
            INSERT INTO cordon.waiting (task_id, run_at, suspicion, payload_bytes, attempts, interruptions, priority,
                                        parked, lane, reason, queue, kind, trouble, flow)
            SELECT id, now() + :dueIn::interval, :suspicion, payload_bytes, :attempts, :interruptions, priority,
                   :parked OR EXISTS (SELECT FROM cordon.replacement WHERE task_id = :id),
                   :lane, :reason, queue, kind, :trouble::jsonb, cordon.flow(flow_key)
            FROM cordon.task WHERE id = :id
            """;

    private static final String TO_ENDED = """
            INSERT INTO cordon.ended (task_id, run_at, payload_bytes, attempts, interruptions, outcome_unknown, state, lane,
                                      queue, kind, trouble, flow)
            SELECT id, now() + :dueIn::interval, payload_bytes, :attempts, :interruptions, :outcomeUnknown, :state, :lane,
                   queue, kind, :trouble::jsonb, cordon.flow(flow_key)
            FROM cordon.task WHERE id = :id
            """;

    private static final String IN_PLACE = """
            WITH if_waiting AS (
                UPDATE cordon.waiting
                SET attempts = :attempts, interruptions = :interruptions, trouble = :trouble::jsonb, lane = :lane,
                    suspicion = :suspicion
                WHERE task_id = :id
            )
            UPDATE cordon.running
            SET attempts = :attempts, interruptions = :interruptions, trouble = :trouble::jsonb, lane = :lane
            WHERE task_id = :id
            """;

    private static final String STOPPING = "INSERT INTO cordon.cancellation (task_id) VALUES (:id)";

    /** Writes the transitions and their events, which name the given worker, if any. */
    public void apply(Handle handle, List<Transition> transitions, @Nullable String worker) {
        if (transitions.isEmpty()) {
            return;
        }
        deleteStateRows(
                handle,
                ids(
                        transitions,
                        each -> each.to() instanceof Transition.Waiting || each.to() instanceof Transition.Ended));
        Set<Long> parked = TickUpdates.refresh(
                handle, ids(transitions, each -> each.task().recurring() && each.to() instanceof Transition.Waiting));
        TickUpdates.end(handle, ids(transitions, each -> each.to() instanceof Transition.Ended));
        boolean anyDue = false;
        try (PreparedBatch ready = handle.prepareBatch(TO_READY);
                PreparedBatch waiting = handle.prepareBatch(TO_WAITING);
                PreparedBatch ended = handle.prepareBatch(TO_ENDED);
                PreparedBatch inPlace = handle.prepareBatch(IN_PLACE);
                PreparedBatch stopping = handle.prepareBatch(STOPPING)) {
            for (Transition transition : transitions) {
                if (transition.to() instanceof Transition.Waiting to) {
                    boolean isParked = parked.contains(transition.task().id());
                    boolean due = !isParked && to.dueIn().compareTo(Duration.ZERO) <= 0;
                    anyDue |= due;
                    bind(due && to.lane() == Lane.BACKLOG ? ready : waiting, transition)
                            .bindMethods(to)
                            .bind("parked", isParked)
                            .add();
                } else if (transition.to() instanceof Transition.Ended to) {
                    bind(ended, transition)
                            .bind("dueIn", transition.task().dueIn())
                            .bind("lane", to.nextTick().lane())
                            .bindMethods(to)
                            .add();
                    TickUpdates.saveCountersForNextTick(handle, transition, to.nextTick());
                } else if (transition.to() instanceof Transition.InPlace to) {
                    bind(inPlace, transition).bindMethods(to).add();
                } else {
                    bind(stopping, transition).add();
                }
            }
            List.of(ready, waiting, ended, inPlace, stopping).forEach(PreparedBatch::execute);
        }
        TaskHistory.append(handle, transitions, worker);
        BatchCounts.failed(handle, endedAs(TaskState.FAILED, transitions));
        BatchCounts.cancelled(handle, endedAs(TaskState.CANCELLED, transitions));
        Predicate<Transition> hadFailed = each -> each.task().state() == TaskState.FAILED;
        BatchCounts.keepBatchesOpen(
                handle, ids(transitions, hadFailed.and(each -> each.to() instanceof Transition.Waiting)));
        BatchCounts.noLongerFailed(handle, ids(transitions, hadFailed));
        if (anyDue) {
            wake(handle);
        }
    }

    public void wake(Handle handle) {
        if (notifications) {
            handle.execute("SELECT cordon.wake()");
        }
    }

    /** Deletes each task's row in the state tables, by primary key. */
    static void deleteStateRows(Handle handle, Collection<Long> ids) {
        handle.createUpdate("""
                        WITH if_ready AS (DELETE FROM cordon.ready WHERE task_id = ANY (:ids)),
                             if_waiting AS (DELETE FROM cordon.waiting WHERE task_id = ANY (:ids)),
                             if_running AS (DELETE FROM cordon.running WHERE task_id = ANY (:ids))
                        DELETE FROM cordon.ended WHERE task_id = ANY (:ids)
                        """).bindArray("ids", Long.class, ids).execute();
    }

    /** Removes tasks altogether. */
    public static void delete(Handle handle, Collection<Long> ids) {
        deleteStateRows(handle, ids);
        handle.createUpdate("SELECT cordon.end_ticks(:ids), cordon.forget(:ids)")
                .bindArray("ids", Long.class, ids)
                .execute();
    }

    private static List<Long> endedAs(TaskState state, List<Transition> transitions) {
        return ids(transitions, each -> each.to() instanceof Transition.Ended to && to.state() == state);
    }

    private static List<Long> ids(List<Transition> transitions, Predicate<Transition> wanted) {
        return transitions.stream().filter(wanted).map(each -> each.task().id()).toList();
    }

    private static PreparedBatch bind(PreparedBatch batch, Transition transition) {
        return batch.bind("id", transition.task().id())
                .bind("attempts", transition.counters().attempts())
                .bind("interruptions", transition.counters().interruptions())
                .bind("trouble", CountersJson.json(transition.counters()));
    }
}
