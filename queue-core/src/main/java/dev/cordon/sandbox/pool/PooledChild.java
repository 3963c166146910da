package dev.cordon.sandbox.pool;

import dev.cordon.sandbox.call.CallOutcome;
import dev.cordon.sandbox.process.ChildJvm;

/** A child, and what its calls have shown about it. It belongs to one caller at a time, or to the pool. */
final class PooledChild {
    /** Only a new child can show whether so many failures are due to the inputs, or to state that a call left behind. */
    private static final int MAX_FAILURES_IN_A_ROW = 20;

    final ChildJvm jvm;
    boolean used;
    long idleSinceNanos;
    private int failuresInARow;

    PooledChild(ChildJvm jvm) {
        this.jvm = jvm;
    }

    /** Kills the child if it may be broken. */
    void record(CallOutcome outcome) {
        failuresInARow = outcome instanceof CallOutcome.Returned ? 0 : failuresInARow + 1;
        if (failuresInARow >= MAX_FAILURES_IN_A_ROW
                || (outcome instanceof CallOutcome.Threw threw && threw.isError())) {
            jvm.close();
        }
    }
}
