package dev.cordon.worker;

/** What the workers of one process share, because they live and die together. */
public final class WorkerProcess {
    static final WorkerProcess CURRENT = new WorkerProcess(new Jvm());

    private final Platform platform;
    private final IsolationGate gate;
    private volatile Era era;

    public WorkerProcess(Platform platform) {
        this.platform = platform;
        this.gate = new IsolationGate(platform);
        this.era = new Era(newId(), platform.reserveBytes());
    }

    Platform platform() {
        return platform;
    }

    IsolationGate gate() {
        return gate;
    }

    Era era() {
        return era;
    }

    /** The era in which a worker joins now. */
    synchronized Era liveEra() {
        if (era.isOver()) {
            era = new Era(newId(), platform.reserveBytes());
        }
        return era;
    }

    /** After a death that the process survived, as by freezing, so that the next is not taken for the same one. */
    synchronized void renumber(Era era, long diedUnder) {
        if (era.id() == diedUnder) {
            era.id(newId());
        }
    }

    long newId() {
        return platform.random().nextLong(1, Long.MAX_VALUE);
    }

    /** Whether the heap is still nearly full after a collection, as it is when a killer has leaked. */
    boolean isHeapExhausted() {
        long threshold = platform.heapMax() - platform.heapMax() / 10;
        if (platform.heapUsed() > threshold) {
            platform.collectGarbage();
        }
        return platform.heapUsed() > threshold;
    }
}
