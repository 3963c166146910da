package dev.cordon.postgres.schedule;

import dev.cordon.TaskChange;
import dev.cordon.TaskState;
import dev.cordon.admin.AdminPolicy;
import dev.cordon.postgres.task.StoredTasks;
import dev.cordon.postgres.task.StoredTasks.StateTable;
import dev.cordon.postgres.task.TransitionWriter;
import dev.cordon.spi.schedule.StoredSchedule;
import dev.cordon.spi.task.StoredTask;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** Locks, updates or cancels the unfinished ticks of schedules that change. */
final class CurrentTicks {
    private static final String WAITING = """
            SELECT task_id, name FROM (SELECT task_id, name FROM cordon.schedule WHERE name = ANY (:names::text[]) OFFSET 0) s
            WHERE task_id IS NOT NULL AND NOT EXISTS (SELECT FROM cordon.running WHERE task_id = s.task_id OFFSET 0)
            """;

    private CurrentTicks() {}

    /** A transition locks a tick before its schedule, so a change to the schedule takes the locks in that order too. */
    static void lockIfWaiting(Handle handle, String schedule) {
        lock(handle, waitingTicks(handle, List.of(schedule)).keySet());
    }

    /** Returns the schedules whose waiting ticks another transaction has locked, and locks the other waiting ticks. */
    static Collection<String> tryLockIfWaiting(Handle handle, Collection<String> schedules) {
        Map<Long, String> ticks = new HashMap<>(waitingTicks(handle, schedules));
        if (!ticks.isEmpty()) {
            StoredTasks.tryLock(handle, ticks.keySet(), StateTable.WAITING, StateTable.READY)
                    .forEach(ticks::remove);
        }
        return ticks.values();
    }

    /**
     * Applies the changes of locked schedules to their ticks. A running tick is left alone, since its worker locks in
     * the opposite order.
     */
    static void refreshIfWaiting(Handle handle, TransitionWriter transitions, List<StoredSchedule> schedules) {
        Set<Long> waiting = lock(handle, ticks(schedules));
        transitions.apply(
                handle, read(handle, waiting).map(AdminPolicy::refresh).toList(), null);
    }

    /** Cancels the ticks of locked schedules. A running one is not locked, and is only told to stop. */
    static void cancel(Handle handle, TransitionWriter transitions, List<StoredSchedule> schedules) {
        List<Long> ticks = ticks(schedules);
        Set<Long> locked = lock(handle, ticks);
        transitions.apply(
                handle,
                read(handle, ticks)
                        .flatMap(task -> locked.contains(task.id()) || task.state() == TaskState.RUNNING
                                ? Stream.of(task)
                                : lockMoved(handle, task.id()))
                        .filter(task -> new TaskChange.Cancel().states().contains(task.state()))
                        .flatMap(task -> AdminPolicy.cancel(task).stream())
                        .toList(),
                null);
    }

    /** For a tick that changed its state while the others were being locked. */
    private static Stream<StoredTask> lockMoved(Handle handle, long tick) {
        return StoredTasks.lockOne(handle, tick, StateTable.WAITING, StateTable.READY, StateTable.ENDED).stream();
    }

    private static Map<Long, String> waitingTicks(Handle handle, Collection<String> schedules) {
        record Tick(long taskId, String name) {}
        return handle.createQuery(WAITING)
                .bindArray("names", String.class, schedules)
                .mapTo(Tick.class)
                .collectToMap(Tick::taskId, Tick::name);
    }

    private static List<Long> ticks(List<StoredSchedule> schedules) {
        return schedules.stream()
                .flatMap(schedule -> schedule.status().tick().stream().boxed())
                .toList();
    }

    private static Set<Long> lock(Handle handle, Collection<Long> ticks) {
        return ticks.isEmpty()
                ? Set.of()
                : Set.copyOf(StoredTasks.lock(handle, ticks, StateTable.WAITING, StateTable.READY));
    }

    private static Stream<StoredTask> read(Handle handle, Collection<Long> ticks) {
        return ticks.isEmpty() ? Stream.empty() : StoredTasks.read(handle, ticks).stream();
    }
}
