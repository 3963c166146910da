package dev.cordon;

import dev.cordon.util.Require;
import java.util.Objects;

/** A schedule with its name and its task, for {@link Publisher#scheduleAll}. */
public record RecurringTask(String name, Schedule schedule, Task<?> task) {
    public RecurringTask {
        Require.key("Schedule name", name);
        if (Objects.requireNonNull(schedule, "schedule").timing() instanceof Schedule.Unreadable) {
            throw new IllegalArgumentException(
                    "An unreadable timing cannot be declared. Make a new one with Schedule.cron.");
        }
        Objects.requireNonNull(task, "task");
    }

    /** Takes the same arguments as {@link Publisher#schedule}. */
    public static RecurringTask of(String name, Schedule schedule, Task<?> task) {
        return new RecurringTask(name, schedule, task);
    }
}
