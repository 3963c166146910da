package dev.cordon.worker;

import java.util.Arrays;
import java.util.List;

/**
 * Finds calls of {@link System#exit}. One runs the shutdown hooks just as SIGTERM does, so a task that calls it would be
 * handed back uncharged, and end every worker that took it, for ever.
 */
final class ExitCalls {
    private ExitCalls() {}

    /** Accuses the runs that called exit, and returns how the runs that outlast the drain are to end. */
    static Outcome examine(List<Execution> runs) {
        List<Execution> callers =
                runs.stream().filter(run -> isExiting(run.stack())).toList();
        callers.forEach(Execution::accuse);
        // A handler may be waiting for a thread that did. The main thread is the application's own.
        boolean byAnotherThread = callers.isEmpty()
                && !runs.isEmpty()
                && Thread.getAllStackTraces().entrySet().stream()
                        .anyMatch(thread -> !thread.getKey().getName().equals("main") && isExiting(thread.getValue()));
        return byAnotherThread ? Outcome.INTERRUPTED : Outcome.DRAINED;
    }

    private static boolean isExiting(StackTraceElement[] stack) {
        return Arrays.stream(stack)
                .anyMatch(frame -> frame.getClassName().equals("java.lang.Runtime")
                        && frame.getMethodName().equals("exit"));
    }
}
