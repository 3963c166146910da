package dev.cordon.worker.run;

import java.util.Arrays;
import java.util.List;

/**
 * Finds calls of {@link System#exit}. Such a call runs the shutdown hooks just as SIGTERM does. Without this check, a
 * task that calls it would be handed back with no interruption counted, and would end every worker that claimed it.
 */
public final class ExitCalls {
    private ExitCalls() {}

    /**
     * Blames the runs whose own threads called exit. If there are none, returns whether another thread called it, which
     * a handler may be waiting for.
     */
    public static boolean blameCallers(List<Execution> runs) {
        List<Execution> callers =
                runs.stream().filter(run -> isExiting(run.stack())).toList();
        callers.forEach(Execution::blame);
        // The main thread belongs to the application, and not to a handler.
        return callers.isEmpty()
                && !runs.isEmpty()
                && Thread.getAllStackTraces().entrySet().stream()
                        .anyMatch(thread -> !thread.getKey().getName().equals("main") && isExiting(thread.getValue()));
    }

    private static boolean isExiting(StackTraceElement[] stack) {
        return Arrays.stream(stack)
                .anyMatch(frame -> frame.getClassName().equals("java.lang.Runtime")
                        && frame.getMethodName().equals("exit"));
    }
}
