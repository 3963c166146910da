package dev.cordon.sandbox.pool;

import com.sun.management.OperatingSystemMXBean;
import dev.cordon.sandbox.process.HeapSize;
import dev.cordon.util.Units;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One sandbox's share of the container's memory. A container that is over its limit may lose all of its processes. */
public final class MemoryBudget implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(MemoryBudget.class);

    /** About what a small JVM needs besides its heap. */
    private static final long JVM_OVERHEAD = 64L << 20;

    private static final AtomicLong ofAllSandboxes = new AtomicLong();

    private final AtomicLong share;

    /** Warns if this JVM and the children of all open sandboxes do not fit. */
    public MemoryBudget(HeapSize heap, int processes) {
        share = new AtomicLong(processes * (heap.bytes() + JVM_OVERHEAD));
        long children = ofAllSandboxes.addAndGet(share.get());
        long own = Runtime.getRuntime().maxMemory() + JVM_OVERHEAD;
        long available = containerBytes();
        if (own + children > available) {
            log.warn(
                    "The sandbox may not fit in memory: child JVMs can take {} and this JVM {}, but the container or machine has {}. "
                            + "The system may then kill this JVM too. Lower the sandbox's heap ({}) or processes ({}), "
                            + "lower this JVM's heap, or raise the memory limit.",
                    Units.size(children),
                    Units.size(own),
                    Units.size(available),
                    Units.size(heap.bytes()),
                    processes);
        }
    }

    private static long containerBytes() {
        return ModuleLayer.boot().findModule("jdk.management").isPresent()
                        && ManagementFactory.getOperatingSystemMXBean() instanceof OperatingSystemMXBean system
                ? system.getTotalMemorySize()
                : Long.MAX_VALUE;
    }

    @Override
    public void close() {
        ofAllSandboxes.addAndGet(-share.getAndSet(0));
    }
}
