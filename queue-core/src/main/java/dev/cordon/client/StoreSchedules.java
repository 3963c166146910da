package dev.cordon.client;

import dev.cordon.ScheduleStatus;
import dev.cordon.Schedules;
import dev.cordon.SearchResult;
import dev.cordon.spi.ScheduleStore;
import dev.cordon.util.Require;
import java.util.List;
import java.util.Optional;

record StoreSchedules(ScheduleStore store) implements Schedules {
    static String checked(String name) {
        return Require.key("Schedule name", name);
    }

    @Override
    public Optional<ScheduleStatus> find(String name) {
        return store.list(checked(name), "", 1).stream().findAny();
    }

    @Override
    public List<ScheduleStatus> list(String afterName, int limit) {
        return store.list(
                null,
                afterName.isEmpty() ? afterName : checked(afterName),
                Require.between("limit", limit, 1, StoreTaskSelection.MAX_LISTED));
    }

    @Override
    public SearchResult<ScheduleStatus> search(String text, long skip, int limit) {
        return store.search(
                text.isEmpty() ? text : Require.key("The text to look for", text),
                Require.between("skip", skip, 0, Long.MAX_VALUE),
                Require.between("limit", limit, 1, StoreTaskSelection.MAX_LISTED));
    }

    @Override
    public boolean pause(String name) {
        return store.change(checked(name), ScheduleStore.Change.PAUSE);
    }

    @Override
    public boolean resume(String name) {
        return store.change(checked(name), ScheduleStore.Change.RESUME);
    }

    @Override
    public boolean trigger(String name) {
        return store.change(checked(name), ScheduleStore.Change.TRIGGER);
    }

    @Override
    public boolean delete(String name) {
        return store.change(checked(name), ScheduleStore.Change.DELETE);
    }
}
