package dev.cordon.postgres;

import dev.cordon.ScheduleStatus;
import dev.cordon.spi.ScheduleStore;
import dev.cordon.spi.StoreBusyException;
import dev.cordon.spi.schedule.NewSchedule;
import dev.cordon.spi.schedule.StoredSchedule;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Each call first adopts what was declared, so that it sees every commit before it. A change locks the schedule's tick
 * if that waits, and then the schedule. It never locks a running tick.
 *
 * @param calls for changes; reads adopt, and so never run in a caller's transaction
 */
record PostgresTimetable(Database database, Calls calls, Declarations declarations, ScheduleLeases leases)
        implements ScheduleStore {
    @Override
    public boolean declare(NewSchedule declared) {
        if (declared.whileOpen()) {
            return leases.declare(declared);
        }
        return calls.joining(joined -> joined.keepsLocks()
                ? joined.borrow(connection -> declarations.add(connection, declared))
                : joined.transaction(handle -> declarations.declare(handle, declared)));
    }

    @Override
    public boolean change(String name, Change change) {
        return calls.joining(joined -> joined.transaction(handle -> {
            boolean exists = Declarations.add(handle, name, Declarations.Action.valueOf(change.name()));
            if (!joined.keepsLocks()) {
                declarations.adopt(handle, name);
            }
            return exists;
        }));
    }

    @Override
    public List<ScheduleStatus> list(@Nullable String name, String afterName, int limit) {
        return name == null ? list(afterName, limit) : find(name).stream().toList();
    }

    private Optional<ScheduleStatus> find(String name) {
        if (database.call(handle -> Declarations.isPending(handle, name))) {
            adopt(name);
        }
        return database.call(handle -> handle.createQuery(ScheduleRows.SELECT + "WHERE name = :name AND NOT removed")
                .bind("name", name)
                .map(ScheduleRows::read)
                .findOne()
                .map(StoredSchedule::status));
    }

    private List<ScheduleStatus> list(String afterName, int limit) {
        database.call(handle -> Declarations.pending(handle, afterName, limit)).forEach(this::adopt);
        return database.call(handle -> handle.createQuery(
                        ScheduleRows.SELECT + "WHERE name > :after AND NOT removed ORDER BY name LIMIT :limit")
                .bind("after", afterName)
                .bind("limit", limit)
                .map(ScheduleRows::read)
                .map(StoredSchedule::status)
                .list());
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
