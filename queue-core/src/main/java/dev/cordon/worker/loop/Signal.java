package dev.cordon.worker.loop;

/** A flag that asks for one step to run now. It starts raised, so every step runs once at the start. */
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
