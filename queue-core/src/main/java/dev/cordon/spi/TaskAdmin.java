package dev.cordon.spi;

import dev.cordon.ChangePreview;
import dev.cordon.Changes;
import dev.cordon.Signal;
import dev.cordon.spi.containment.KindCounters;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskFilter;
import dev.cordon.spi.task.Transition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Makes an operator's changes. Many tasks may be changed in several steps. */
public interface TaskAdmin {
    /**
     * Applies the rule to each matching task. A failed task is left unchanged if it was replaced, if another task has
     * taken its key or its schedule, or if its schedule was deleted.
     */
    Changes transition(TaskFilter filter, Function<StoredTask, Optional<Transition>> rule);

    /** Reads those of the tasks that exist, by id, and locks nothing. */
    List<StoredTask> read(List<Long> ids);

    /** Of the given failed tasks, those that {@link #transition} would leave unchanged if all were retried now, and why. */
    Map<Long, ChangePreview.Refusal> retryConflicts(List<Long> ids);

    /** Skips running tasks. A tick is first ended by the rule, so that its schedule keeps its counters. */
    long delete(TaskFilter filter, Function<StoredTask, Optional<Transition>> endTick);

    /**
     * {@linkplain KindCounters#CLEAN Resets} the counters of a kind that is on trial, and tells whether it was on
     * trial.
     */
    boolean releaseKind(String kind);

    /**
     * Stores a signal, and ends the task's wait for it. Returns false if the task is gone, has succeeded or was cancelled.
     *
     * @throws IllegalStateException if it has {@linkplain #tooManySignalsError too many}. A caller's transaction stays usable.
     */
    boolean signal(long taskId, String name, byte[] value);

    static IllegalStateException tooManySignalsError(long taskId) {
        return new IllegalStateException(
                "Task %s has %s signals that it has not read, which is the limit. Check that its handler awaits them by these names."
                        .formatted(taskId, Signal.MAX_UNREAD));
    }

    /** Tells whether anything changed. Pausing one of a kind's names pauses all of them. */
    boolean setPaused(Pausable what, String name, boolean paused);

    /** Sorted. */
    List<String> paused(Pausable what);

    /** What can be paused. */
    enum Pausable {
        QUEUE,
        KIND
    }
}
