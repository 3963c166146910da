package dev.cordon.worker.process;

import dev.cordon.util.Printable;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.SecureRandom;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Reads the clock, identity and heap of this JVM. */
final class JvmPlatform implements Platform {
    private static final int HEAP_PER_RESERVE = 64;
    private static final int MAX_RESERVE = 8 << 20;

    private final RandomGenerator random = new SecureRandom();
    private final String host = hostName();

    @Override
    public long nanos() {
        return System.nanoTime();
    }

    @Override
    public RandomGenerator random() {
        return random;
    }

    @Override
    public String host() {
        return host;
    }

    @Override
    public long pid() {
        return ProcessHandle.current().pid();
    }

    @Override
    public long heapUsed() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    @Override
    public long heapMax() {
        return Runtime.getRuntime().maxMemory();
    }

    @Override
    public long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                .sum();
    }

    @Override
    public Optional<String> exhaustedMemory(@Nullable OutOfMemoryError error) {
        return new MemoryProbe(this).exhaustedAfter(error == null ? "" : String.valueOf(error.getMessage()));
    }

    @Override
    public int reserveBytes() {
        return (int) Math.min(heapMax() / HEAP_PER_RESERVE, MAX_RESERVE);
    }

    private static String hostName() {
        try {
            return Printable.line(InetAddress.getLocalHost().getHostName(), 255);
        } catch (UnknownHostException e) {
            return "unknown";
        }
    }
}
