package dev.cordon.worker.process;

import java.util.Optional;

/** The state that all workers of one process share, because they die together. */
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

    /** Returns the epoch in which a worker joins now, and starts a new one if the last has ended. */
    public synchronized ProcessEpoch liveEpoch() {
        if (epoch.isOver()) {
            epoch = new ProcessEpoch(newId(), platform.reserveBytes());
        }
        return epoch;
    }

    /**
     * Gives the epoch a new id after a death that the process survived, such as a freeze, so that the next death is
     * counted separately.
     */
    public synchronized void renumber(ProcessEpoch epoch, long idAtDeath) {
        if (epoch.id() == idAtDeath) {
            epoch.id(newId());
        }
    }

    public long newId() {
        return platform.random().nextLong(1, Long.MAX_VALUE);
    }

    /** Whether a worker still has runs from before an {@link OutOfMemoryError} that are free to finish. They may be using the memory. */
    public boolean isDrainingAfterError() {
        return epoch.isOver() && !epoch.stopsRuns() && isolationLock.oldestRun().isPresent();
    }

    /** After an {@link OutOfMemoryError}, says which memory is still exhausted, if any. */
    public Optional<String> exhaustedMemory() {
        ProcessEpoch last = epoch;
        return last.isOver() ? platform.exhaustedMemory(last.firstError()) : Optional.empty();
    }
}
