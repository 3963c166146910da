package dev.cordon.examples.demo;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;

/**
 * Turns Ctrl-C into an interrupt of the thread that made this, and keeps the JVM alive until that thread has cleaned
 * up.
 */
final class OrderlyStop {
    private final Thread main = Thread.currentThread();
    private final CountDownLatch cleanedUp = new CountDownLatch(1);
    private volatile boolean requested;

    OrderlyStop() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop, "demo-stop"));
    }

    /** For a step that would leave a process behind if it were cut short. */
    synchronized <T> T deferredDuring(Supplier<T> step) {
        return step.get();
    }

    boolean isRequested() {
        return requested;
    }

    void cleanedUp() {
        cleanedUp.countDown();
    }

    private void stop() {
        requested = true;
        synchronized (this) {
            main.interrupt();
        }
        try {
            cleanedUp.await(10, SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
