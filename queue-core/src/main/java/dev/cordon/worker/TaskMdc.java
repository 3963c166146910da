package dev.cordon.worker;

import org.slf4j.MDC;

/** Names a task in every line that the current thread logs. */
final class TaskMdc {
    private static final String ID = "taskId";
    private static final String KIND = "taskKind";

    private TaskMdc() {}

    static void enter(long taskId, String kind) {
        MDC.put(ID, Long.toString(taskId));
        MDC.put(KIND, kind);
    }

    static void leave() {
        MDC.remove(ID);
        MDC.remove(KIND);
    }
}
