package dev.cordon.testkit.queue;

import dev.cordon.RecurringTask;
import dev.cordon.Schedule;
import dev.cordon.Task;
import dev.cordon.WorkQueue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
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

    public synchronized Set<String> declare(List<RecurringTask> schedules) {
        Set<String> existed = schedules.stream()
                .map(RecurringTask::name)
                .filter(name -> queue.schedules().find(name).isPresent())
                .collect(Collectors.toSet());
        Set<String> changed = queue.scheduleAll(schedules);
        for (RecurringTask each : schedules) {
            if (changed.contains(each.name())) {
                Declared before = existed.contains(each.name()) ? latest.get(each.name()) : null;
                latest.put(each.name(), new Declared(each.schedule(), each.task(), before));
            }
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
