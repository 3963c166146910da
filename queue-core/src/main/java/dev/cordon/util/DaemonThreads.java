package dev.cordon.util;

/** Creates threads that do not keep the JVM alive. */
public final class DaemonThreads {
    private DaemonThreads() {}

    /** The thread is not started. */
    public static Thread create(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        return thread;
    }
}
