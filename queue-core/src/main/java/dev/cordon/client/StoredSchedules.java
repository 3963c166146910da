package dev.cordon.client;

import dev.cordon.ScheduleStatus;
import dev.cordon.Schedules;
import dev.cordon.spi.Timetable;
import dev.cordon.text.Require;
import java.util.List;
import java.util.Optional;

record StoredSchedules(Timetable timetable) implements Schedules {
    static String checked(String name) {
        return Require.key("Schedule name", name);
    }

    @Override
    public Optional<ScheduleStatus> find(String name) {
        return timetable.list(checked(name), "", 1).stream().findAny();
    }

    @Override
    public List<ScheduleStatus> list(String afterName, int limit) {
        return timetable.list(
                null,
                afterName.isEmpty() ? afterName : checked(afterName),
                Require.between("limit", limit, 1, Selection.MAX_LISTED));
    }

    @Override
    public boolean pause(String name) {
        return timetable.change(checked(name), Timetable.Change.PAUSE);
    }

    @Override
    public boolean resume(String name) {
        return timetable.change(checked(name), Timetable.Change.RESUME);
    }

    @Override
    public boolean trigger(String name) {
        return timetable.change(checked(name), Timetable.Change.TRIGGER);
    }

    @Override
    public boolean delete(String name) {
        return timetable.change(checked(name), Timetable.Change.DELETE);
    }
}
