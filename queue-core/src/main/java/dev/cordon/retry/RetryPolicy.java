package dev.cordon.retry;

import dev.cordon.PoisonPolicy;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.containment.SuspectPolicy;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.NewEvent;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskCounters;
import dev.cordon.spi.task.Transition;
import dev.cordon.spi.task.Transition.Reason;
import dev.cordon.transition.CounterUpdates;
import dev.cordon.transition.TransitionBuilder;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;

/** Decides what happens to a task when a live worker ends its run without success. */
public record RetryPolicy(TaskKind<?> kind, RandomGenerator random) {
    /** For a task whose handler never started. It counts as neither an attempt nor an interruption. */
    public static Transition handBack(StoredTask task) {
        return ahead(TransitionBuilder.of(task, task.counters()), task);
    }

    public static Transition snooze(StoredTask task, Duration duration) {
        TaskCounters counters = CounterUpdates.atEndOfRun(task);
        Lane lane = lane(task) == Lane.AHEAD && counters.interruptions() == 0 ? Lane.BACKLOG : lane(task);
        return TransitionBuilder.of(task, counters).waiting(lane, duration, Reason.DELAY);
    }

    /**
     * For a run that was cancelled, or stopped at the end of a drain. It counts as neither an attempt nor an
     * interruption.
     */
    public Transition stopped(StoredTask task) {
        return ahead(cutOff(TransitionBuilder.of(task, CounterUpdates.atEndOfRun(task))), task);
    }

    /** The task has already waited in the backlog, so it does not wait there again. */
    private static Transition ahead(TransitionBuilder builder, StoredTask task) {
        return builder.waiting(lane(task) == Lane.ALONE ? Lane.ALONE : Lane.AHEAD, task.dueIn(), Reason.RETRY);
    }

    /** A task that has made progress is no longer a suspect. */
    private static Lane lane(StoredTask task) {
        return task.madeProgress() ? Lane.AHEAD : task.lane();
    }

    public Transition failure(StoredTask task, List<NewEvent> events) {
        return kind.isAtMostOnce() ? permanentFailure(task, events) : attempt(task, events, builder -> builder);
    }

    public Transition permanentFailure(StoredTask task, List<NewEvent> events) {
        return attempt(task, events, builder -> builder.ending(TaskState.FAILED));
    }

    public Transition timeout(StoredTask task, List<NewEvent> events) {
        return attempt(task, events, this::cutOff);
    }

    private TransitionBuilder cutOff(TransitionBuilder builder) {
        return kind.isAtMostOnce() ? builder.endingUnknown() : builder;
    }

    private Transition attempt(StoredTask task, List<NewEvent> events, UnaryOperator<TransitionBuilder> ending) {
        TaskCounters counters = CounterUpdates.failed(task.counters());
        PoisonPolicy policy = kind.poison();
        if (counters.failures() >= policy.quarantineAfterFailures()) {
            return ending.apply(TransitionBuilder.of(task, CounterUpdates.withFreshFailures(counters))
                            .withEvent(events))
                    .quarantined(
                            counters.failures() + (counters.failures() == 1 ? " failure" : " failures"),
                            policy.failureCoolDown(),
                            policy);
        }
        Lane lane = SuspectPolicy.diesOften(task.recentDeaths(), policy) ? Lane.ALONE : Lane.BACKLOG;
        return ending.apply(TransitionBuilder.of(task, counters).withEvent(events))
                .waiting(lane, kind.backoff().after(counters.failures(), random), Reason.RETRY);
    }
}
