package dev.cordon.client;

import dev.cordon.Pauses;
import dev.cordon.spi.TaskAdmin;
import dev.cordon.spi.TaskAdmin.Pausable;
import dev.cordon.util.Require;
import java.util.List;

record StorePauses(TaskAdmin admin) implements Pauses {
    @Override
    public boolean pauseQueue(String queue) {
        return admin.setPaused(Pausable.QUEUE, Require.name("Queue", queue), true);
    }

    @Override
    public boolean resumeQueue(String queue) {
        return admin.setPaused(Pausable.QUEUE, Require.name("Queue", queue), false);
    }

    @Override
    public boolean pauseKind(String kind) {
        return admin.setPaused(Pausable.KIND, Require.name("Kind", kind), true);
    }

    @Override
    public boolean resumeKind(String kind) {
        return admin.setPaused(Pausable.KIND, Require.name("Kind", kind), false);
    }

    @Override
    public List<String> queues() {
        return admin.paused(Pausable.QUEUE);
    }

    @Override
    public List<String> kinds() {
        return admin.paused(Pausable.KIND);
    }
}
