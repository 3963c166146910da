package dev.cordon.worker.process;

import dev.cordon.util.DaemonThreads;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks whether this JVM is still short of the memory that an {@link OutOfMemoryError} named. Only its message tells which that is. */
record MemoryProbe(Platform platform) {
    private static final Pattern DIRECT_LIMIT = Pattern.compile("limit: (\\d{1,18})");
    /** Less than for the heap, since a leak ends when the next large block does not fit. */
    private static final double NEARLY_USED_UP = 0.75;

    private static final int PROBE_THREADS = 8;
    private static final int CLEANER_MILLIS = 500;

    Optional<String> exhaustedAfter(String message) {
        if (staysTrue(() -> platform.heapUsed() > Platform.FULL_HEAP * platform.heapMax())) {
            return Optional.of("The heap is still full");
        }
        String lowerCase = message.toLowerCase(Locale.ROOT);
        if (lowerCase.contains("direct buffer") && staysTrue(() -> isDirectMemoryNearlyUsedUp(message))) {
            return Optional.of("Most of the direct buffer memory is still in use");
        }
        if ((lowerCase.contains("metaspace") || lowerCase.contains("class space"))
                && staysTrue(MemoryProbe::isClassMemoryNearlyUsedUp)) {
            return Optional.of("Most of the metaspace is still in use");
        }
        return lowerCase.contains("native thread") && !canStartThreads()
                ? Optional.of("Threads still cannot be started")
                : Optional.empty();
    }

    /** Another thread frees the memory of collected buffers, a moment after the collection. */
    private static boolean staysTrue(BooleanSupplier exhausted) {
        if (!exhausted.getAsBoolean()) {
            return false;
        }
        System.gc();
        for (int millis = 0; millis < CLEANER_MILLIS && exhausted.getAsBoolean(); millis += 10) {
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
        return exhausted.getAsBoolean();
    }

    private boolean isDirectMemoryNearlyUsedUp(String message) {
        Matcher stated = DIRECT_LIMIT.matcher(message);
        long limit = stated.find() ? Long.parseLong(stated.group(1)) : platform.heapMax();
        return directMemoryUsed() > NEARLY_USED_UP * limit;
    }

    private static long directMemoryUsed() {
        return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .filter(pool -> pool.getName().equals("direct"))
                .mapToLong(BufferPoolMXBean::getTotalCapacity)
                .sum();
    }

    private static boolean isClassMemoryNearlyUsedUp() {
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool ->
                        pool.getName().equals("Metaspace") || pool.getName().equals("Compressed Class Space"))
                .map(MemoryPoolMXBean::getUsage)
                .anyMatch(usage -> usage.getMax() > 0 && usage.getUsed() > NEARLY_USED_UP * usage.getMax());
    }

    private static boolean canStartThreads() {
        Semaphore done = new Semaphore(0);
        try {
            for (int i = 0; i < PROBE_THREADS; i++) {
                DaemonThreads.create("cordon-probe", done::acquireUninterruptibly)
                        .start();
            }
            return true;
        } catch (OutOfMemoryError e) {
            return false;
        } finally {
            done.release(PROBE_THREADS);
        }
    }
}
