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

/** What becomes of a task when a live worker ends its run without success. */
public record RetryPolicy(TaskKind<?> kind, RandomGenerator random) {
    /** For a task whose handler never started. Neither counter is charged. */
    public static Transition handBack(StoredTask task) {
        return ahead(TransitionBuilder.of(task, task.counters()), task);
    }

    public static Transition snooze(StoredTask task, Duration duration) {
        TaskCounters counters = CounterUpdates.of(task);
        Lane lane = lane(task) == Lane.AHEAD && counters.interruptions() == 0 ? Lane.BACKLOG : lane(task);
        return TransitionBuilder.of(task, counters).waiting(lane, duration, Reason.DELAY);
    }

    /** A run that was cancelled, or stopped at the end of a drain. Neither counter is charged. */
    public Transition stopped(StoredTask task) {
        return ahead(cutOff(TransitionBuilder.of(task, CounterUpdates.of(task))), task);
    }

    /** It has had its turn, and does not queue for another. */
    private static Transition ahead(TransitionBuilder builder, StoredTask task) {
        return builder.waiting(lane(task) == Lane.ALONE ? Lane.ALONE : Lane.AHEAD, task.dueIn(), Reason.RETRY);
    }

    /** A suspect that has advanced is one no longer. */
    private static Lane lane(StoredTask task) {
        return task.madeProgress() ? Lane.AHEAD : task.lane();
    }

    public Transition failure(StoredTask task, List<NewEvent> notes) {
        return kind.isAtMostOnce() ? permanentFailure(task, notes) : attempt(task, notes, builder -> builder);
    }

    public Transition permanentFailure(StoredTask task, List<NewEvent> notes) {
        return attempt(task, notes, builder -> builder.ending(TaskState.FAILED));
    }

    public Transition timeout(StoredTask task, List<NewEvent> notes) {
        return attempt(task, notes, this::cutOff);
    }

    private TransitionBuilder cutOff(TransitionBuilder builder) {
        return kind.isAtMostOnce() ? builder.endingUnknown() : builder;
    }

    private Transition attempt(StoredTask task, List<NewEvent> notes, UnaryOperator<TransitionBuilder> ending) {
        TaskCounters counters = CounterUpdates.failed(task.counters());
        PoisonPolicy policy = kind.poison();
        if (counters.failures() >= policy.quarantineAfterFailures()) {
            return ending.apply(TransitionBuilder.of(task, CounterUpdates.withFreshFailures(counters))
                            .withEvent(notes))
                    .quarantined(
                            counters.failures() + (counters.failures() == 1 ? " failure" : " failures"),
                            policy.failureCoolDown(),
                            policy);
        }
        Lane lane = SuspectPolicy.diesOften(task.recentDeaths(), policy) ? Lane.ALONE : Lane.BACKLOG;
        return ending.apply(TransitionBuilder.of(task, counters).withEvent(notes))
                .waiting(lane, kind.backoff().after(counters.failures(), random), Reason.RETRY);
    }
}
