package dev.cordon.worker.process;

/** What the workers of one process share, because they live and die together. */
public final class WorkerProcess {
    public static final WorkerProcess CURRENT = new WorkerProcess(new JvmPlatform());

    private final Platform platform;
    private final IsolationLock isolationLock;
    private volatile ProcessEpoch epoch;

    public WorkerProcess(Platform platform) {
        this.platform = platform;
        this.isolationLock = new IsolationLock(platform);
        this.epoch = new ProcessEpoch(newId(), platform.reserveBytes());
    }

    public Platform platform() {
        return platform;
    }

    public IsolationLock isolationLock() {
        return isolationLock;
    }

    public ProcessEpoch epoch() {
        return epoch;
    }

    /** The era in which a worker joins now. */
    public synchronized ProcessEpoch liveEpoch() {
        if (epoch.isOver()) {
            epoch = new ProcessEpoch(newId(), platform.reserveBytes());
        }
        return epoch;
    }

    /** After a death that the process survived, as by freezing, so that the next is not taken for the same one. */
    public synchronized void renumber(ProcessEpoch epoch, long diedUnder) {
        if (epoch.id() == diedUnder) {
            epoch.id(newId());
        }
    }

    public long newId() {
        return platform.random().nextLong(1, Long.MAX_VALUE);
    }

    /** Whether the heap is still nearly full after a collection, as it is when a killer has leaked. */
    public boolean isHeapExhausted() {
        long threshold = platform.heapMax() - platform.heapMax() / 10;
        if (platform.heapUsed() > threshold) {
            platform.collectGarbage();
        }
        return platform.heapUsed() > threshold;
    }
}
