package dev.cordon.worker;

/** Asks for a step to run now. Raising it allocates nothing, so it works with a full heap. */
final class Signal {
    private volatile boolean raised = true;
    private volatile Runnable listener = () -> {};

    void raise() {
        if (!raised) {
            raised = true;
            listener.run();
        }
    }

    boolean isRaised() {
        return raised;
    }

    /** Called just before the step runs, so that a later raise is never lost. */
    void lower() {
        raised = false;
    }

    void onRaise(Runnable listener) {
        this.listener = listener;
    }
}
