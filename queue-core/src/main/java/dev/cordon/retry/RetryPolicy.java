package dev.cordon.retry;

import dev.cordon.PoisonPolicy;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.containment.SuspectPolicy;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.NewEvent;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskCounters;
import dev.cordon.spi.task.TaskCounters.Interruption;
import dev.cordon.spi.task.Transition;
import dev.cordon.spi.task.Transition.Reason;
import dev.cordon.transition.CounterUpdates;
import dev.cordon.transition.TransitionBuilder;
import dev.cordon.util.Units;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;

/** Decides what happens to a task when a live worker ends its run without success. */
public record RetryPolicy(TaskKind<?> kind, RandomGenerator random) {
    /** Longer than a batch job waits for a delayed task, so that such a job ends. */
    private static final Duration SANDBOX_RETRY = Duration.ofMinutes(2);

    /** For a task whose handler never started. It counts as neither an attempt nor an interruption. */
    public static Transition handBack(StoredTask task) {
        return TransitionBuilder.of(task, task.counters()).waiting(returnLane(task), task.dueIn(), Reason.RETRY);
    }

    public static Transition snooze(StoredTask task, Duration duration) {
        return snooze(task, duration, false);
    }

    /** With {@code wholeKey}, it holds the task's flow key for as long, if it has one. */
    public static Transition snooze(StoredTask task, Duration duration, boolean wholeKey) {
        TaskCounters counters = CounterUpdates.snoozed(afterSteps(task));
        Duration hold = wholeKey && task.flowKey().isPresent() ? duration : Duration.ZERO;
        TransitionBuilder builder =
                TransitionBuilder.of(task, counters).afterCleanRun().holdingKey(hold);
        if (!hold.isZero() || Integer.bitCount(counters.snoozes()) == 1) {
            builder.withEvent(
                    TaskEvent.Type.SNOOZED,
                    "Snoozed%s for %s. This is snooze %s."
                            .formatted(
                                    hold.isZero() ? "" : " its whole flow key",
                                    Units.time(duration),
                                    counters.snoozes()));
        }
        return builder.waiting(Lane.BACKLOG, duration, Reason.DELAY);
    }

    /** For a run that has reached a sleep or an await. It counts as neither an attempt nor an interruption. */
    public static Transition await(StoredTask task, Duration atMost) {
        return TransitionBuilder.of(task, CounterUpdates.withoutInterruptions(afterSteps(task)))
                .afterCleanRun()
                .waiting(Lane.BACKLOG, atMost, Reason.WAIT);
    }

    /** Each step has its own budget of failures, or a task of many steps would be quarantined for one failure in each. */
    private static TaskCounters afterSteps(StoredTask task) {
        return task.work().finishedStep() ? CounterUpdates.withFreshFailures(task.counters()) : task.counters();
    }

    /**
     * For a run that was cancelled, or stopped at the end of a drain. It counts as neither an attempt nor an
     * interruption. A task that has made progress is no longer a suspect.
     */
    public Transition stopped(StoredTask task) {
        return task.madeProgress()
                ? cutOff(TransitionBuilder.of(task, CounterUpdates.withoutInterruptions(afterSteps(task))))
                        .waiting(Lane.AHEAD, task.dueIn(), Reason.RETRY)
                : cutOff(TransitionBuilder.of(task, task.counters()))
                        .waiting(returnLane(task), task.dueIn(), Reason.RETRY);
    }

    /** The task has already waited in the backlog, so it does not wait there again. */
    private static Lane returnLane(StoredTask task) {
        return task.lane() == Lane.ALONE ? Lane.ALONE : Lane.AHEAD;
    }

    /** For a run that still ignores its stop after the given time. Each such run costs a thread for good, so one is enough. */
    public Transition stuck(StoredTask task, List<NewEvent> events, boolean timedOut, Duration ignoredFor) {
        TaskCounters counters = timedOut
                ? CounterUpdates.failed(task.counters())
                : CounterUpdates.withoutInterruptions(task.counters());
        return cutOff(TransitionBuilder.of(task, counters).withEvent(events))
                .quarantined(
                        "ignoring its stop for " + Units.time(ignoredFor),
                        Lane.AHEAD,
                        kind.poison().interruptionCoolDown(),
                        kind.poison());
    }

    /** For a run whose call killed a child JVM. Only this task can have done that, so it need not run alone to be blamed. */
    public Transition sandboxCrashed(StoredTask task, List<NewEvent> events) {
        TaskCounters counters = CounterUpdates.interrupted(
                task.counters(), new Interruption(0, Duration.ZERO, false, true, task.madeProgress(), true));
        TransitionBuilder builder = cutOff(TransitionBuilder.of(task, counters).withEvent(events));
        Lane lane = counters.blamed() ? Lane.ALONE : Lane.AHEAD;
        PoisonPolicy policy = kind.poison();
        return SuspectPolicy.hasTooManyCrashes(counters, policy)
                ? builder.quarantined(
                        counters.interruptions() + " interruptions in a row",
                        lane,
                        policy.interruptionCoolDown(),
                        policy)
                : builder.waiting(lane, Duration.ZERO, Reason.RETRY);
    }

    /** For a run whose sandbox could start no child. That is not the task's fault, so it counts nothing. */
    public Transition sandboxUnavailable(StoredTask task, List<NewEvent> events) {
        return cutOff(TransitionBuilder.of(task, task.counters()).withEvent(events))
                .waiting(task.lane(), SANDBOX_RETRY, Reason.DELAY);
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
        TaskCounters counters = CounterUpdates.failed(afterSteps(task));
        PoisonPolicy policy = kind.poison();
        if (counters.failures() >= policy.quarantineAfterFailures()) {
            return ending.apply(TransitionBuilder.of(task, CounterUpdates.withFreshFailures(counters))
                            .afterCleanRun()
                            .withEvent(events))
                    .quarantined(
                            counters.failures() + (counters.failures() == 1 ? " failure" : " failures"),
                            Lane.BACKLOG,
                            policy.failureCoolDown(),
                            policy);
        }
        Lane lane = SuspectPolicy.runsAloneForSchedule(task) ? Lane.ALONE : Lane.BACKLOG;
        return ending.apply(TransitionBuilder.of(task, counters).afterCleanRun().withEvent(events))
                .waiting(lane, kind.backoff().after(counters.failures(), random), Reason.RETRY);
    }
}
