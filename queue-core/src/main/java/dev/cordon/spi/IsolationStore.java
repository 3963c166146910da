package dev.cordon.spi;

import dev.cordon.spi.containment.IsolationUsage;
import dev.cordon.spi.flow.Admission;
import dev.cordon.spi.flow.AdmissionRule;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.Transition;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Gives workers the tasks that must run alone. A worker reserves a kind before it drains, so that the others need not
 * drain.
 */
public interface IsolationStore {
    /** Reserves a kind for the worker if the rule allows it. No other reservation is made meanwhile. */
    boolean reserve(long worker, String kind, List<String> queues, Predicate<IsolationUsage> rule);

    /**
     * Locks a kind against other claims, and applies a rule that claims nothing. It is empty if the worker is dead, the kind is
     * held or paused, or the lock is not granted soon.
     */
    Optional<Admission> preview(long worker, String kind, AdmissionRule rule);

    /**
     * Like {@link #preview}, but it claims the chosen task, of the kind that the worker has reserved. It claims nothing if the kind
     * is on trial and another worker has reserved it too.
     */
    Optional<StoredTask> claim(long worker, String kind, AdmissionRule rule);

    /**
     * Records that a suspect from the deaths of these epochs has survived alone for the given time. Where the total for
     * a death reaches {@code enough}, it applies the rule to that death's waiting tasks.
     */
    List<Transition> recordSurvival(
            Set<Long> epochs, Duration time, Duration enough, Function<List<StoredTask>, List<Transition>> rule);

    /** Ends the worker's reservation. */
    void release(long worker);
}
