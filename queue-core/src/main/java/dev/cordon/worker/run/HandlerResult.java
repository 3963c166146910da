package dev.cordon.worker.run;

import dev.cordon.Snooze;
import dev.cordon.TaskEvent;
import dev.cordon.sandbox.SandboxCrashException;
import dev.cordon.sandbox.SandboxUnavailableException;
import dev.cordon.spi.task.NewEvent;
import dev.cordon.worker.process.OutOfMemoryErrors;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The meaning of a handler's return or exception. If the run was told to stop, the reason for that overrides it.
 *
 * @param thrown what the handler threw, if it did not return
 */
public record HandlerResult(
        RunOutcome outcome,
        @Nullable NewEvent event,
        Duration snooze,
        @Nullable Throwable thrown) {
    static final HandlerResult SUCCESS = of(RunOutcome.SUCCEEDED);

    /** Allocated in advance, since there may be no memory when it is needed. */
    static final HandlerResult OUT_OF_MEMORY = of(RunOutcome.INTERRUPTED);

    /**
     * Returns the exception if a circuit breaker should count it: its cause may be a downstream service, and not this
     * task.
     */
    @Nullable
    Throwable breakerFailure() {
        return outcome == RunOutcome.FAILED ? thrown : null;
    }

    boolean snoozesWholeKey() {
        return outcome == RunOutcome.SNOOZED
                && thrown != null
                && Throwables.nonRetryCause(thrown) instanceof Snooze cause
                && cause.isForWholeKey()
                && !snooze.isZero();
    }

    static HandlerResult of(RunOutcome outcome) {
        return new HandlerResult(outcome, null, Duration.ZERO, null);
    }

    public static HandlerResult failure(String message) {
        return new HandlerResult(RunOutcome.FAILED, new NewEvent(TaskEvent.Type.FAILED, message), Duration.ZERO, null);
    }

    public static HandlerResult ofHandler(Throwable thrown) {
        try {
            if (OutOfMemoryErrors.foundIn(thrown)) {
                return outOfMemory(thrown);
            }
            Throwable nonRetryCause = Throwables.nonRetryCause(thrown);
            if (nonRetryCause instanceof SandboxCrashException crash) {
                return new HandlerResult(RunOutcome.SANDBOX_CRASHED, Throwables.describe(crash), Duration.ZERO, thrown);
            }
            if (nonRetryCause instanceof SandboxUnavailableException unavailable) {
                return new HandlerResult(
                        RunOutcome.SANDBOX_UNAVAILABLE, Throwables.describe(unavailable), Duration.ZERO, thrown);
            }
            if (nonRetryCause instanceof Snooze snooze) {
                return new HandlerResult(RunOutcome.SNOOZED, null, snooze.duration(), thrown);
            }
            return nonRetryCause == null
                    ? new HandlerResult(
                            RunOutcome.FAILED, Throwables.describe("", thrown, thrown), Duration.ZERO, thrown)
                    : new HandlerResult(
                            RunOutcome.FAILED_FOR_GOOD,
                            Throwables.describe("", nonRetryCause, thrown),
                            Duration.ZERO,
                            thrown);
        } catch (RuntimeException | StackOverflowError unreadable) {
            return failure(thrown.getClass().getName());
        }
    }

    private static HandlerResult outOfMemory(Throwable thrown) {
        return new HandlerResult(RunOutcome.INTERRUPTED, null, Duration.ZERO, thrown);
    }

    static HandlerResult ofDecoder(Throwable thrown) {
        return OutOfMemoryErrors.foundIn(thrown)
                ? outOfMemory(thrown)
                : new HandlerResult(
                        RunOutcome.FAILED,
                        Throwables.describe("The payload did not decode: ", thrown, thrown),
                        Duration.ZERO,
                        null);
    }
}
