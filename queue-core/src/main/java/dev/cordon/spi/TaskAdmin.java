package dev.cordon.spi;

import dev.cordon.Changes;
import dev.cordon.spi.containment.KindCounters;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskFilter;
import dev.cordon.spi.task.Transition;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What an operator changes. Many tasks may be changed in several steps. */
public interface TaskAdmin {
    /** Moves each matching task as the rule says. A failed task stays if it was replaced, if another has taken its key or its schedule, or if that is gone. */
    Changes transition(TaskFilter filter, Function<StoredTask, Optional<Transition>> rule);

    /** Passes over running tasks. A tick is first ended by the rule, so that its schedule keeps its standing. */
    long delete(TaskFilter filter, Function<StoredTask, Optional<Transition>> endTick);

    /** Gives a kind that is on trial a {@linkplain KindCounters#CLEAN clean} standing, and tells whether it was. */
    boolean releaseKind(String kind);

    /** Tells whether that was a change. The pause of one of a kind's names is the pause of all. */
    boolean setPaused(Pausable what, String name, boolean paused);

    /** Sorted. */
    List<String> paused(Pausable what);

    /** What can be paused. */
    enum Pausable {
        QUEUE,
        KIND
    }
}
