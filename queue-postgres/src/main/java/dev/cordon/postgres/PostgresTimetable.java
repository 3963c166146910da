package dev.cordon.postgres;

import dev.cordon.ScheduleStatus;
import dev.cordon.spi.Entry;
import dev.cordon.spi.Move;
import dev.cordon.spi.ScheduleEntry;
import dev.cordon.spi.Timetable;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Each call first adopts what was declared, so that it sees every commit before it. A change locks the schedule, and then
 * its tick only if that waits: a running tick's worker locks the other way.
 */
record PostgresTimetable(Database database, Declarations declarations, Mover mover) implements Timetable {

    @Override
    public boolean setPaused(String name, boolean paused, Function<Entry, Move> replace) {
        return database.transaction(handle -> {
            declarations.adopt(handle, name);
            Optional<ScheduleEntry> schedule = ScheduleRows.lock(handle, name);
            schedule.ifPresent(entry -> {
                handle.execute("UPDATE cordon.schedule SET paused = ? WHERE name = ?", paused, name);
                Ticks.moveIfWaiting(handle, mover, entry, replace);
            });
            return schedule.isPresent();
        });
    }

    @Override
    public boolean trigger(String name) {
        return database.transaction(handle -> {
            declarations.adopt(handle, name);
            return handle.execute(
                            "UPDATE cordon.schedule SET triggered_at = coalesce(triggered_at, now()) WHERE name = ? AND NOT removed",
                            name)
                    > 0;
        });
    }

    @Override
    public boolean delete(String name) {
        return database.transaction(handle -> {
            int declared = handle.execute("DELETE FROM cordon.declaration WHERE name = ?", name);
            int removed = handle.execute("""
                    UPDATE cordon.schedule
                    SET removed = true, paused = false, triggered_at = NULL, last_fire_time = NULL, last_ended_at = NULL
                    WHERE name = ? AND NOT removed
                    """, name);
            handle.execute("DELETE FROM cordon.schedule WHERE name = ? AND removed AND task_id IS NULL", name);
            return declared + removed > 0;
        });
    }

    @Override
    public Optional<ScheduleStatus> find(String name) {
        if (database.call(handle -> Declarations.isPending(handle, name))) {
            adopt(name);
        }
        return database.call(handle -> handle.createQuery(ScheduleRows.SELECT + "WHERE name = :name AND NOT removed")
                .bind("name", name)
                .map(ScheduleRows::read)
                .findOne()
                .map(ScheduleEntry::status));
    }

    @Override
    public List<ScheduleStatus> list(String afterName, int limit) {
        database.call(handle -> Declarations.pending(handle, afterName, List.of(), limit))
                .forEach(this::adopt);
        return database.call(handle -> handle.createQuery(
                        ScheduleRows.SELECT + "WHERE name > :after AND NOT removed ORDER BY name LIMIT :limit")
                .bind("after", afterName)
                .bind("limit", limit)
                .map(ScheduleRows::read)
                .map(ScheduleEntry::status)
                .list());
    }

    private void adopt(String name) {
        database.transaction(handle -> declarations.adopt(handle, name));
    }
}
