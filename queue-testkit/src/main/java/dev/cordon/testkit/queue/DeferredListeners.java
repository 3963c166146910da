package dev.cordon.testkit.queue;

import dev.cordon.QueueListener;
import dev.cordon.spi.Monitor;
import dev.cordon.testkit.clock.SimulatedSystem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Calls listeners between the workers' steps, so that what they throw reaches the test and not a worker. */
public final class DeferredListeners implements Monitor {
    private final SimulatedSystem system;
    private final List<QueueListener> listeners = new ArrayList<>();

    public DeferredListeners(SimulatedSystem system) {
        this.system = system;
    }

    public void add(QueueListener listener) {
        listeners.add(listener);
    }

    @Override
    public void onDeath(WorkerDeath death) {
        publish(listener -> listener.onDeath(death));
    }

    @Override
    public void onQuarantine(TaskTrouble task) {
        publish(listener -> listener.onQuarantine(task));
    }

    @Override
    public void onRestartNeeded(String reason) {
        publish(listener -> listener.onRestartNeeded(reason));
    }

    @Override
    public void onFinalFailure(TaskTrouble task) {
        publish(listener -> listener.onFinalFailure(task));
    }

    private void publish(Consumer<QueueListener> event) {
        listeners.forEach(listener -> system.after(Duration.ZERO, () -> event.accept(listener)));
    }
}
