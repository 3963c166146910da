package dev.cordon.spi;

import dev.cordon.Schedule;

/** A declaration that has been checked, with the task that each tick is to run. */
public record NewSchedule(String name, Schedule schedule, NewTask task) {
    /** Whether the next time that was worked out for the old value still stands. */
    public boolean keepsTimesOf(Schedule old) {
        return old.timing().equals(schedule.timing()) && old.spread().equals(schedule.spread());
    }
}
