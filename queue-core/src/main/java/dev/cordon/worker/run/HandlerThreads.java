package dev.cordon.worker.run;

import dev.cordon.util.DaemonThreads;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Creates the threads that run handlers. Slots limit their number. They are daemons, so a stuck one cannot keep the JVM
 * running.
 */
public final class HandlerThreads {
    private static final Logger log = LoggerFactory.getLogger(HandlerThreads.class);
    private static final int FIRST_JDK_WITH_VIRTUAL_THREADS = 21;
    private static final AtomicLong count = new AtomicLong();

    private HandlerThreads() {}

    public static ExecutorService create(boolean virtual) {
        if (virtual && Runtime.version().feature() >= FIRST_JDK_WITH_VIRTUAL_THREADS) {
            return virtual();
        }
        if (virtual) {
            log.info("This JDK has no virtual threads, so handlers run on platform threads.");
        }
        return Executors.newCachedThreadPool(
                task -> DaemonThreads.create("cordon-handler-" + count.incrementAndGet(), task));
    }

    /** Uses reflection, since this compiles for Java 17. */
    private static ExecutorService virtual() {
        try {
            return (ExecutorService)
                    Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Virtual threads are missing from this JDK", e);
        }
    }
}
