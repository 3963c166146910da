package dev.cordon.postgres;

import dev.cordon.ScheduleStatus;
import dev.cordon.spi.ScheduleEntry;
import dev.cordon.spi.StoreBusyException;
import dev.cordon.spi.Timetable;
import java.util.List;
import java.util.Optional;

/**
 * Each call first adopts what was declared, so that it sees every commit before it. A change locks the schedule's tick
 * if that waits, and then the schedule. It never locks a running tick.
 *
 * @param calls for changes; reads adopt, and so never run in a caller's transaction
 */
record PostgresTimetable(Database database, Calls calls, Declarations declarations) implements Timetable {

    @Override
    public boolean setPaused(String name, boolean paused) {
        return change(name, paused ? Declarations.Action.PAUSE : Declarations.Action.RESUME);
    }

    @Override
    public boolean trigger(String name) {
        return change(name, Declarations.Action.TRIGGER);
    }

    @Override
    public boolean delete(String name) {
        return change(name, Declarations.Action.DELETE);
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
        database.call(handle -> Declarations.pending(handle, afterName, limit)).forEach(this::adopt);
        return database.call(handle -> handle.createQuery(
                        ScheduleRows.SELECT + "WHERE name > :after AND NOT removed ORDER BY name LIMIT :limit")
                .bind("after", afterName)
                .bind("limit", limit)
                .map(ScheduleRows::read)
                .map(ScheduleEntry::status)
                .list());
    }

    private boolean change(String name, Declarations.Action action) {
        return calls.joining(joined -> joined.transaction(handle -> {
            boolean exists = Declarations.add(handle, name, action);
            if (!joined.keepsLocks()) {
                declarations.adopt(handle, name);
            }
            return exists;
        }));
    }

    /** An open transaction, perhaps this thread's own, may have locked the schedule. It is then read as it was. */
    private void adopt(String name) {
        try {
            database.transaction(handle -> {
                handle.execute("SET LOCAL lock_timeout = '1s'");
                return declarations.adopt(handle, name);
            });
        } catch (StoreBusyException locked) {
            // A worker adopts the change once the lock is free.
        }
    }
}
