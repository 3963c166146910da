package dev.cordon.client;

import dev.cordon.Pauses;
import dev.cordon.spi.Controls;
import dev.cordon.spi.Controls.Pausable;
import dev.cordon.text.Require;
import java.util.List;

record StoredPauses(Controls controls) implements Pauses {
    @Override
    public boolean pauseQueue(String queue) {
        return controls.setPaused(Pausable.QUEUE, Require.name("Queue", queue), true);
    }

    @Override
    public boolean resumeQueue(String queue) {
        return controls.setPaused(Pausable.QUEUE, Require.name("Queue", queue), false);
    }

    @Override
    public boolean pauseKind(String kind) {
        return controls.setPaused(Pausable.KIND, Require.name("Kind", kind), true);
    }

    @Override
    public boolean resumeKind(String kind) {
        return controls.setPaused(Pausable.KIND, Require.name("Kind", kind), false);
    }

    @Override
    public List<String> queues() {
        return controls.paused(Pausable.QUEUE);
    }

    @Override
    public List<String> kinds() {
        return controls.paused(Pausable.KIND);
    }
}
