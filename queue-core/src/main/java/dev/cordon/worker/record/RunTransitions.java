package dev.cordon.worker.record;

import dev.cordon.retry.RetryPolicy;
import dev.cordon.spi.task.NewEvent;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.Transition;
import dev.cordon.worker.run.Execution;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Chooses the transition of a task whose run has ended without a stored success. */
public final class RunTransitions {
    private RunTransitions() {}

    public static Transition of(StoredTask stored, Execution run, Duration lease, RandomGenerator random) {
        StoredTask task = stored.inStep(run.handle().step());
        List<NewEvent> events = Stream.ofNullable(run.event()).toList();
        RetryPolicy policy = new RetryPolicy(run.binding().kind(), random);
        return switch (Objects.requireNonNull(run.outcome())) {
            case FAILED -> policy.failure(task, events);
            case FAILED_FOR_GOOD -> policy.permanentFailure(task, events);
            case TIMED_OUT -> policy.timeout(task, events);
            case STUCK -> policy.stuck(task, events, run.hasTimedOut(), lease);
            case SANDBOX_CRASHED -> policy.sandboxCrashed(task, events);
            case SANDBOX_UNAVAILABLE -> policy.sandboxUnavailable(task, events);
            case SNOOZED -> RetryPolicy.snooze(task, run.snooze(), run.holdsKey());
            case WAITING -> RetryPolicy.await(task, run.snooze());
            // The last two occur only when a worker that is leaving has had to end a handler's transaction.
            case CANCELLED, DRAINED, SUCCEEDED, INTERRUPTED ->
                run.hasStarted() ? policy.stopped(task) : RetryPolicy.handBack(task);
        };
    }
}
