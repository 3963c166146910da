package dev.cordon.worker.loop;

/** A flag that asks for one step to run, now or by a deadline. It starts raised, so every step runs once at the start. */
final class WakeSignal {
    private volatile boolean raised = true;
    private volatile boolean timed;
    private volatile long deadline;
    private volatile Runnable listener = () -> {};

    void raise() {
        if (!raised) {
            raised = true;
            listener.run();
        }
    }

    /** Asks for the step to run no later than the given time. */
    void raiseBy(long time) {
        if (!raised && isEarlier(time) && setDeadline(time)) {
            listener.run();
        }
    }

    private synchronized boolean setDeadline(long time) {
        boolean earlier = isEarlier(time);
        if (earlier) {
            deadline = time;
            timed = true;
        }
        return earlier;
    }

    private boolean isEarlier(long time) {
        return !timed || time - deadline < 0;
    }

    /** Returns the nanoseconds until the step must run, which are {@link Long#MAX_VALUE} if it was not asked to. */
    long dueIn(long now) {
        if (raised) {
            return 0;
        }
        return timed ? Math.max(0, deadline - now) : Long.MAX_VALUE;
    }

    /** Called just before the step runs, so that a later raise is never lost. */
    synchronized void lower() {
        raised = false;
        timed = false;
    }

    void onRaise(Runnable listener) {
        this.listener = listener;
    }
}
