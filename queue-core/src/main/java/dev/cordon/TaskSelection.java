package dev.cordon;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * An immutable selection of tasks, to read or to change. Each narrowing method replaces an earlier call of itself.
 *
 * <p>A change skips tasks that it does not apply to, and only {@link #cancel} applies to running ones. It commits in
 * batches, so one that fails part of the way can simply be repeated. {@linkplain WorkQueue#within Within a transaction}
 * it commits or rolls back with that.
 */
public interface TaskSelection {
    /** How much of a payload {@link #containing} searches. */
    int SEARCHED_BYTES = 2048;

    TaskSelection withId(long... ids);

    /** Only the last task that took this unique key of a kind, under any of the kind's names, and a run that it waits to replace. */
    TaskSelection withUniqueKey(String kind, String key);

    TaskSelection ofKind(String kind);

    TaskSelection inQueue(String queue);

    /** Only the ticks of this schedule. */
    TaskSelection ofSchedule(String name);

    TaskSelection inBatch(String name);

    /** Only the tasks that this one has {@linkplain Run#start started}. */
    TaskSelection childrenOf(long parentId);

    /** No index helps, so narrow a large selection in other ways too. */
    TaskSelection withFlowKey(String key);

    TaskSelection inState(TaskState... states);

    /** Only tasks with a greater id: pass the last id of one page to get the next. */
    TaskSelection after(long id);

    /** Only tasks with a smaller id, to page through the {@linkplain Order#NEWEST newest} first. */
    TaskSelection before(long id);

    /** Only unfinished tasks that run alone because of their interruptions. */
    TaskSelection suspects();

    /**
     * Only tasks that have this text in their unique key, their flow key, their schedule's name, a message of their history, or the first
     * {@value #SEARCHED_BYTES} bytes of their payload. Case is ignored. The text may be indented JSON, and may have escapes
     * for unprintable characters, as the console shows them. No index helps, so narrow a large selection in other ways too.
     */
    TaskSelection containing(String text);

    /** The first tasks by id, 10,000 at most. Payloads are not read. */
    default List<TaskStatus> list(int limit) {
        return list(Order.OLDEST, limit);
    }

    List<TaskStatus> list(Order order, int limit);

    /**
     * The payloads of the first tasks by id, each cut off after {@code maxBytes}. The rest is never loaded.
     *
     * @throws IllegalArgumentException if that could come to more than 256 MiB
     */
    Map<Long, RawPayload> payloads(int limit, int maxBytes);

    long count();

    /** The ids of the first tasks, 100,000 at most. It is much cheaper than a {@link #list}. */
    List<Long> ids(int limit);

    /** The errors of the newest tasks, 100,000 at most. Those of them with no {@linkplain TaskError error} are left out. */
    List<TaskError> errors(int limit);

    /** Ends the cool-down of quarantined tasks now. One that killed workers still gets its next run alone. */
    default Changes release() {
        return apply(new TaskChange.Release());
    }

    /** Makes failed tasks ready again with fresh budgets, and tasks that wait for a retry or have snoozed ready now. */
    default Changes retry() {
        return apply(new TaskChange.Retry());
    }

    /**
     * Makes the failed, quarantined and delayed tasks that have reached this step run again from it, now. It and all later steps
     * are forgotten, with the signals that they read. The children that they started are cancelled.
     */
    default Changes retryFrom(String step) {
        return apply(new TaskChange.RetryFrom(step));
    }

    /** Keeps ready, delayed and quarantined tasks from starting for at least this long from now. */
    default Changes postpone(Duration duration) {
        return apply(new TaskChange.Postpone(duration));
    }

    /**
     * Ends unfinished tasks as cancelled, and with them their children. A running one is told to stop within a heartbeat, on whichever worker, and is
     * cancelled when its thread returns, unless it has succeeded before it was told.
     */
    default Changes cancel() {
        return apply(new TaskChange.Cancel());
    }

    /** Removes tasks, with their payloads and history. */
    default Changes delete() {
        return apply(new TaskChange.Delete());
    }

    Changes apply(TaskChange change);

    /** What a change would do now to the first tasks by id, 10,000 at most. It changes and locks nothing. */
    List<ChangePreview> preview(TaskChange change, int limit);

    /** What a list begins with. Ties go by id. */
    enum Order {
        OLDEST,
        NEWEST,
        /** By the size of the payload. No index helps. */
        LARGEST,
        /** By {@link TaskStatus#runningSince}. Tasks that do not run come last. */
        LONGEST_RUNNING
    }
}
