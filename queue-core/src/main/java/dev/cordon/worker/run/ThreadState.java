package dev.cordon.worker.run;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * Saves the properties of a thread that a handler may change, so that no change reaches the thread's next task or a
 * test's own thread.
 */
record ThreadState(
        @Nullable Map<String, String> mdc,
        String name,
        int priority,
        @Nullable ClassLoader classLoader) {
    /** Clears the current thread's MDC, and returns the thread's earlier state. */
    static ThreadState clear() {
        Thread thread = Thread.currentThread();
        ThreadState before = new ThreadState(
                MDC.getCopyOfContextMap(), thread.getName(), thread.getPriority(), thread.getContextClassLoader());
        MDC.clear();
        return before;
    }

    @SuppressWarnings("ThreadPriorityCheck") // It only undoes a change.
    void restore() {
        MDC.clear();
        if (mdc != null) {
            mdc.forEach(MDC::put);
        }
        Thread thread = Thread.currentThread();
        thread.setContextClassLoader(classLoader);
        // Both setters call the operating system.
        if (!thread.getName().equals(name)) {
            thread.setName(name);
        }
        if (thread.getPriority() != priority) {
            thread.setPriority(priority);
        }
    }
}
