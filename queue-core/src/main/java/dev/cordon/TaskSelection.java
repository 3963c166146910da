package dev.cordon;

import java.time.Duration;
import java.util.List;

/**
 * An immutable choice of tasks, to look at or to change. Each narrowing method replaces an earlier call of itself.
 *
 * <p>A change passes over tasks that it does not apply to, and only {@link #cancel} applies to running ones. It commits in batches, so
 * one that fails part of the way can simply be repeated.
 */
public interface TaskSelection {
    TaskSelection withId(long... ids);

    TaskSelection ofKind(String kind);

    TaskSelection inQueue(String queue);

    /** Only the ticks of this schedule. */
    TaskSelection ofSchedule(String name);

    TaskSelection inState(TaskState... states);

    /** Only tasks with a greater id: pass the last id of one page to get the next. */
    TaskSelection after(long id);

    /** The first tasks by id, 10,000 at most. Payloads are not read. */
    List<TaskStatus> list(int limit);

    long count();

    /** Ends the cool-down of quarantined tasks now. One that killed workers still gets its next run alone. */
    Changes release();

    /** Makes failed tasks ready again with fresh budgets, and tasks that wait for a retry ready now. */
    Changes retry();

    /** Keeps ready, delayed and quarantined tasks from starting for at least this long from now. */
    Changes postpone(Duration duration);

    /**
     * Ends unfinished tasks as cancelled. A running one is told to stop within a heartbeat, on whichever worker, and is
     * cancelled when its thread returns, unless it has succeeded before it was told.
     */
    Changes cancel();

    /** Removes tasks, with their payloads and history. */
    Changes delete();
}
