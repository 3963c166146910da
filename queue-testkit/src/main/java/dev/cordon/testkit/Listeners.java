package dev.cordon.testkit;

import dev.cordon.QueueListener;
import dev.cordon.spi.Monitor;
import dev.cordon.testkit.stage.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Tells a {@link TestQueue}'s listeners between turns, so that what they throw reaches the test and no worker. */
final class Listeners implements Monitor {
    private final Stage stage;
    private final List<QueueListener> listeners = new ArrayList<>();

    Listeners(Stage stage) {
        this.stage = stage;
    }

    void add(QueueListener listener) {
        listeners.add(listener);
    }

    @Override
    public void onDeath(WorkerDeath death) {
        tell(listener -> listener.onDeath(death));
    }

    @Override
    public void onQuarantine(TaskTrouble task) {
        tell(listener -> listener.onQuarantine(task));
    }

    @Override
    public void onFinalFailure(TaskTrouble task) {
        tell(listener -> listener.onFinalFailure(task));
    }

    private void tell(Consumer<QueueListener> event) {
        listeners.forEach(listener -> stage.after(Duration.ZERO, () -> event.accept(listener)));
    }
}
