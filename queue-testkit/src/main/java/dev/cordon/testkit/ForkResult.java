package dev.cordon.testkit;

import dev.cordon.util.Printable;
import java.util.stream.Collectors;

/**
 * How a {@link Fork} ended. Its {@code toString} includes all of it, for an assertion's message.
 *
 * @param detail on one line: the class and message of what was thrown, the JVM's out-of-memory message, or its exit code
 * @param output the last 64 KiB of standard output and standard error, with the stack trace of anything thrown
 */
public record ForkResult(Outcome outcome, String detail, String output) {
    /** How a worker would have classified the run. */
    public enum Outcome {
        SUCCEEDED,
        /** The handler threw, or the payload did not decode. The task would be retried. */
        FAILED,
        /** It threw a {@link dev.cordon.PermanentFailure} or a {@link dev.cordon.SizeCapExceededException}. */
        FAILED_FOR_GOOD,
        SNOOZED,
        /** It outlasted its timeout. */
        TIMED_OUT,
        /** A death: the JVM ran out of memory, or an {@link OutOfMemoryError} was thrown, even wrapped. */
        OUT_OF_MEMORY,
        /** A death: the JVM ended while the handler ran, by {@code System.exit}, a signal or a native crash. */
        EXITED
    }

    public boolean succeeded() {
        return outcome == Outcome.SUCCEEDED;
    }

    /** Whether the input would have killed its worker. */
    public boolean died() {
        return outcome == Outcome.OUT_OF_MEMORY || outcome == Outcome.EXITED;
    }

    @Override
    public String toString() {
        return outcome + ": " + detail
                + output.lines()
                        .map(line -> "\n  | " + Printable.line(line.replace("\t", "    "), 1000))
                        .collect(Collectors.joining());
    }
}
