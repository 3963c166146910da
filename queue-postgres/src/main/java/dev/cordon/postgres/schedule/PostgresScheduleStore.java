package dev.cordon.postgres.schedule;

import dev.cordon.ScheduleStatus;
import dev.cordon.postgres.connection.PooledExecutor;
import dev.cordon.postgres.connection.SqlExecutor;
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
public record PostgresScheduleStore(
        PooledExecutor database, SqlExecutor calls, ScheduleChanges declarations, ScheduleLeases leases)
        implements ScheduleStore {
    @Override
    public boolean declare(NewSchedule declared) {
        if (declared.whileOpen()) {
            return leases.declare(declared);
        }
        return calls.joining(joined -> joined.isCallersTransaction()
                ? joined.withConnection(connection -> declarations.add(connection, declared))
                : joined.transaction(handle -> declarations.declare(handle, declared)));
    }

    @Override
    public boolean change(String name, Change change) {
        return calls.joining(joined -> joined.transaction(handle -> {
            boolean exists = ScheduleChanges.add(handle, name, ScheduleChanges.Action.valueOf(change.name()));
            if (!joined.isCallersTransaction()) {
                declarations.applyPending(handle, name);
            }
            return exists;
        }));
    }

    @Override
    public List<ScheduleStatus> list(@Nullable String name, String afterName, int limit) {
        return name == null ? list(afterName, limit) : find(name).stream().toList();
    }

    private Optional<ScheduleStatus> find(String name) {
        if (database.call(handle -> ScheduleChanges.isPending(handle, name))) {
            applyPending(name);
        }
        return database.call(handle -> handle.createQuery(ScheduleTable.SELECT + "WHERE name = :name AND NOT removed")
                .bind("name", name)
                .map(ScheduleTable::read)
                .findOne()
                .map(StoredSchedule::status));
    }

    private List<ScheduleStatus> list(String afterName, int limit) {
        database.call(handle -> ScheduleChanges.pending(handle, afterName, limit))
                .forEach(this::applyPending);
        return database.call(handle -> handle.createQuery(
                        ScheduleTable.SELECT + "WHERE name > :after AND NOT removed ORDER BY name LIMIT :limit")
                .bind("after", afterName)
                .bind("limit", limit)
                .map(ScheduleTable::read)
                .map(StoredSchedule::status)
                .list());
    }

    /** An open transaction, perhaps this thread's own, may have locked the schedule. It is then read as it was. */
    private void applyPending(String name) {
        try {
            database.transaction(handle -> {
                handle.execute("SET LOCAL lock_timeout = '1s'");
                return declarations.applyPending(handle, name);
            });
        } catch (StoreBusyException locked) {
            // A worker adopts the change once the lock is free.
        }
    }
}
