package dev.cordon.testkit.queue;

import dev.cordon.Schedule;
import dev.cordon.Task;
import dev.cordon.WorkQueue;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Declares schedules on a queue, and remembers each change so that it can be undone. */
public final class ScheduleDeclarations {
    private final WorkQueue queue;
    private final Map<String, Declared> latest = new HashMap<>();

    /** @param before null if this one created the schedule */
    private record Declared(
            Schedule schedule, Task<?> task, @Nullable Declared before) {}

    public ScheduleDeclarations(WorkQueue queue) {
        this.queue = queue;
    }

    public synchronized boolean declare(String name, Schedule schedule, Task<?> task) {
        Declared before = queue.schedules().find(name).isPresent() ? latest.get(name) : null;
        boolean changed = queue.schedule(name, schedule, task);
        if (changed) {
            latest.put(name, new Declared(schedule, task, before));
        }
        return changed;
    }

    public synchronized void undo(String name) {
        Declared last = latest.remove(name);
        if (last == null) {
            return;
        }
        Declared before = last.before();
        if (before == null) {
            queue.schedules().delete(name);
        } else {
            latest.put(name, before);
            queue.schedule(name, before.schedule(), before.task());
        }
    }
}
