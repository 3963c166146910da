package dev.cordon.worker;

import dev.cordon.Snooze;
import dev.cordon.TaskEvent;
import dev.cordon.spi.task.NewEvent;
import dev.cordon.worker.process.OutOfMemoryErrors;
import dev.cordon.worker.run.Throwables;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a handler's return or exception means, before any stop is taken into account.
 *
 * @param thrown what the handler threw, if it failed or snoozed
 */
record Result(
        Outcome outcome,
        @Nullable NewEvent note,
        Duration snooze,
        @Nullable Throwable thrown) {
    static final Result SUCCESS = of(Outcome.SUCCEEDED);

    /** Made ahead of time, since there may be no memory when it is needed. */
    static final Result OUT_OF_MEMORY = of(Outcome.INTERRUPTED);

    /** The exception, if it may be the fault of something downstream and not of this task. */
    @Nullable
    Throwable fault() {
        return outcome == Outcome.FAILED ? thrown : null;
    }

    static Result of(Outcome outcome) {
        return new Result(outcome, null, Duration.ZERO, null);
    }

    static Result failure(String message) {
        return new Result(Outcome.FAILED, new NewEvent(TaskEvent.Type.FAILED, message), Duration.ZERO, null);
    }

    static Result ofHandler(Throwable thrown) {
        try {
            if (OutOfMemoryErrors.foundIn(thrown)) {
                return OUT_OF_MEMORY;
            }
            Throwable deciding = Throwables.nonRetryCause(thrown);
            if (deciding instanceof Snooze snooze) {
                return new Result(Outcome.SNOOZED, null, snooze.duration(), thrown);
            }
            return deciding == null
                    ? new Result(Outcome.FAILED, Throwables.describe("", thrown, thrown), Duration.ZERO, thrown)
                    : new Result(
                            Outcome.FAILED_FOR_GOOD, Throwables.describe("", deciding, thrown), Duration.ZERO, thrown);
        } catch (RuntimeException | StackOverflowError unreadable) {
            return failure(thrown.getClass().getName());
        }
    }

    static Result ofDecoder(Throwable thrown) {
        return OutOfMemoryErrors.foundIn(thrown)
                ? OUT_OF_MEMORY
                : new Result(
                        Outcome.FAILED,
                        Throwables.describe("The payload did not decode: ", thrown, thrown),
                        Duration.ZERO,
                        null);
    }
}
