package dev.cordon.client;

import dev.cordon.ScheduleStatus;
import dev.cordon.Schedules;
import dev.cordon.TaskSelection;
import dev.cordon.policy.Interventions;
import dev.cordon.spi.Timetable;
import dev.cordon.text.Require;
import java.util.List;
import java.util.Optional;

record StoredSchedules(Timetable timetable, TaskSelection tasks) implements Schedules {
    static String checked(String name) {
        return Require.key("Schedule name", name);
    }

    @Override
    public Optional<ScheduleStatus> find(String name) {
        return timetable.find(checked(name));
    }

    @Override
    public List<ScheduleStatus> list(String afterName, int limit) {
        return timetable.list(
                afterName.isEmpty() ? afterName : checked(afterName),
                Require.between("limit", limit, 1, Selection.MAX_LISTED));
    }

    @Override
    public boolean pause(String name) {
        return timetable.setPaused(checked(name), true, Interventions::refresh);
    }

    @Override
    public boolean resume(String name) {
        return timetable.setPaused(checked(name), false, Interventions::refresh);
    }

    @Override
    public boolean trigger(String name) {
        return timetable.trigger(checked(name));
    }

    /** The tick is cancelled even if the schedule has gone, so that a deletion which failed half-way can be repeated. */
    @Override
    public boolean delete(String name) {
        boolean existed = timetable.delete(checked(name));
        tasks.ofSchedule(name).cancel();
        return existed;
    }
}
