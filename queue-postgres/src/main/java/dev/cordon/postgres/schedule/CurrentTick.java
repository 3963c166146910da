package dev.cordon.postgres.schedule;

import dev.cordon.admin.AdminPolicy;
import dev.cordon.postgres.task.StoredTasks;
import dev.cordon.postgres.task.StoredTasks.StateTable;
import dev.cordon.postgres.task.TransitionWriter;
import dev.cordon.spi.schedule.StoredSchedule;
import dev.cordon.spi.task.StoredTask;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Locks, updates or cancels a schedule's unfinished tick when the schedule changes. */
final class CurrentTick {
    private CurrentTick() {}

    /** A transition locks a tick before its schedule, so a change to the schedule takes the locks in that order too. */
    static void lockIfWaiting(Handle handle, String schedule) {
        StoredTasks.lock(handle, waitingTick(handle, schedule), StateTable.WAITING, StateTable.READY);
    }

    /** Returns false if another transaction has locked the schedule's waiting tick. */
    static boolean tryLockIfWaiting(Handle handle, String schedule) {
        List<Long> tick = waitingTick(handle, schedule);
        return StoredTasks.tryLock(handle, tick, StateTable.WAITING, StateTable.READY)
                .containsAll(tick);
    }

    private static List<Long> waitingTick(Handle handle, String schedule) {
        return handle.select("""
                        SELECT task_id FROM cordon.schedule s WHERE name = ? AND task_id IS NOT NULL
                        AND NOT EXISTS (SELECT FROM cordon.running WHERE task_id = s.task_id)
                        """, schedule).mapTo(Long.class).list();
    }

    /**
     * Applies a locked schedule's changes to its tick. A running tick is left alone, since its worker locks in the
     * opposite order.
     */
    static void refreshIfWaiting(Handle handle, TransitionWriter transitions, StoredSchedule schedule) {
        schedule.status().tick().ifPresent(tick -> {
            List<Long> waiting = StoredTasks.lock(handle, List.of(tick), StateTable.WAITING, StateTable.READY);
            transitions.apply(
                    handle,
                    StoredTasks.read(handle, waiting).stream()
                            .map(AdminPolicy::refresh)
                            .toList(),
                    null);
        });
    }

    /** Cancels the tick of a locked schedule. A running one is not locked, and is only told to stop. */
    static void cancel(Handle handle, TransitionWriter transitions, long tick) {
        List<StoredTask> found =
                StoredTasks.lockOne(handle, tick, StateTable.WAITING, StateTable.READY, StateTable.ENDED);
        transitions.apply(
                handle,
                found.stream()
                        .filter(task -> AdminPolicy.CANCELLABLE.contains(task.state()))
                        .flatMap(task -> AdminPolicy.cancel(task).stream())
                        .toList(),
                null);
    }
}
