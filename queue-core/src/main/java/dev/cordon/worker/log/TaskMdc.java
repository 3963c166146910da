package dev.cordon.worker.log;

import org.slf4j.MDC;

/** Puts a task's id and kind in the logging context (MDC) of the current thread. */
public final class TaskMdc {
    private static final String ID = "taskId";
    private static final String KIND = "taskKind";

    private TaskMdc() {}

    public static void enter(long taskId, String kind) {
        MDC.put(ID, Long.toString(taskId));
        MDC.put(KIND, kind);
    }

    static void leave() {
        MDC.remove(ID);
        MDC.remove(KIND);
    }
}
