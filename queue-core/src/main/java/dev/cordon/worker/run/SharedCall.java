package dev.cordon.worker.run;

import dev.cordon.TaskKind;
import dev.cordon.util.UntimedWaits;
import dev.cordon.worker.process.MonotonicClock;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * The state that the runs in one call of a bulk handler share. They have one slot and one thread, and that thread is
 * interrupted only when all of them have been told to stop.
 */
public final class SharedCall {
    /** The name in metrics and traces of a run whose task is handed back because its call failed. */
    static final String SPLIT = "split";

    private final TaskKind<?> kind;
    private final MonotonicClock clock;
    private final FailureListener listener;
    private final UntimedWaits untimed = new UntimedWaits();

    /** It does not change once the call is submitted. */
    private final List<Execution> runs = new ArrayList<>();

    private volatile OptionalLong submittedAt = OptionalLong.empty();
    private volatile OptionalLong stoppedAt = OptionalLong.empty();
    private volatile int size;
    private volatile boolean failed;

    /** The runs before this index have ended, or were told to stop. */
    private int firstActive;

    /** Guarded by the lock of {@link Slots}. */
    private int runsInSlot;

    /** Is told of a call that has thrown or timed out, before any of its outcomes can be recorded. */
    public interface FailureListener {
        /** The text {@code how} completes the sentence "The call ...". */
        void failed(SharedCall call, String how);
    }

    SharedCall(TaskKind<?> kind, MonotonicClock clock, FailureListener listener) {
        this.kind = kind;
        this.clock = clock;
        this.listener = listener;
    }

    public TaskKind<?> kind() {
        return kind;
    }

    public List<Execution> runs() {
        return runs;
    }

    /** How many of its runs have started or, once the handler is called, how many that was given. */
    public int size() {
        return size;
    }

    void setSize(int size) {
        this.size = size;
    }

    /** Whether a failure of the whole call hands its tasks back, to run in smaller calls. */
    public boolean splitsOnFailure() {
        return size > 1 && !kind.isAtMostOnce();
    }

    boolean wasSplit() {
        return failed && splitsOnFailure();
    }

    /** Returns false if it had failed already. */
    synchronized boolean markFailed(String how) {
        if (failed) {
            return false;
        }
        failed = true;
        listener.failed(this, how);
        return true;
    }

    /** Notes that it takes no more runs, and now waits only for a thread. */
    public void markSubmitted() {
        submittedAt = OptionalLong.of(clock.nanos());
    }

    OptionalLong submittedAt() {
        return submittedAt;
    }

    /** Notes that one run was told to stop, and returns whether that stops the call. */
    synchronized boolean stopIfNoRunGoesOn() {
        while (firstActive < runs.size() && !runs.get(firstActive).goesOn()) {
            firstActive++;
        }
        if (firstActive == runs.size() && stoppedAt.isEmpty()) {
            stoppedAt = OptionalLong.of(clock.nanos());
        }
        return stoppedAt.isPresent();
    }

    OptionalLong stoppedAt() {
        return stoppedAt;
    }

    UntimedWaits untimed() {
        return untimed;
    }

    /** Adds runs to its slot, or removes them, and returns by how much that changes the number of slots in use. */
    int occupy(int count) {
        int before = Integer.signum(runsInSlot);
        runsInSlot += count;
        return Integer.signum(runsInSlot) - before;
    }
}
