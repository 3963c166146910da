package dev.cordon.postgres.upkeep;

import dev.cordon.Retention;
import dev.cordon.admin.AdminPolicy;
import dev.cordon.postgres.batch.PostgresBatchStore;
import dev.cordon.postgres.connection.WorkerConnection;
import dev.cordon.postgres.schedule.TickCreator;
import dev.cordon.postgres.task.StoredTasks;
import dev.cordon.postgres.task.TaskFilterSql;
import dev.cordon.postgres.task.TickUpdates;
import dev.cordon.postgres.task.TransitionWriter;
import dev.cordon.spi.UpkeepStore;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.schedule.Firing;
import dev.cordon.spi.schedule.StoredSchedule;
import java.util.List;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** Makes due tasks ready, completes cancellations and replacements, fires schedules and deletes expired history. */
public record PostgresUpkeepStore(WorkerConnection connection, TransitionWriter transitions, TickCreator ticks)
        implements UpkeepStore {
    private static final int PROMOTED_AT_ONCE = 1000;

    /** Walks waiting_by_time, skipping locked rows. A full batch means that more is due now. */
    private static final String PROMOTE = """
            SELECT promoted AS count, EXISTS (SELECT FROM cordon.unsettled) AS any_to_complete,
                   CASE WHEN promoted > 0 AND :wake THEN cordon.wake() END,
                   CASE WHEN promoted = :limit THEN 0 ELSE extract(epoch FROM (
                       SELECT min(next.run_at) FROM unnest(ARRAY['backlog', 'ahead', 'alone']) AS lanes (lane), LATERAL (
                           SELECT run_at FROM cordon.waiting WHERE lane = lanes.lane AND NOT parked AND run_at > now()
                           ORDER BY run_at LIMIT 1
                       ) next) - now()) END AS next_due
            FROM cordon.make_ready(ARRAY(
                SELECT task_id FROM cordon.waiting WHERE lane = 'backlog' AND NOT parked AND run_at <= now()
                ORDER BY run_at LIMIT :limit FOR UPDATE SKIP LOCKED)) AS promoted
            """;

    /** @param anyToComplete whether there are cancellations or replacements to complete */
    private record Promotion(Outcome outcome, boolean anyToComplete) {}

    @Override
    public Outcome promote() {
        Promotion first = promoteDue();
        if (!first.anyToComplete()) {
            return first.outcome();
        }
        connection.call(PostgresBatchStore::cancelLateMembers);
        int started = connection.transaction(this::completeCancellationsAndReplacements);
        Outcome next = promoteDue().outcome();
        return new Outcome(first.outcome().count() + started + next.count(), next.nextDue());
    }

    private Promotion promoteDue() {
        return connection.call(handle -> handle.createQuery(PROMOTE)
                .bind("limit", PROMOTED_AT_ONCE)
                .bind("wake", transitions.notifications())
                .mapTo(Promotion.class)
                .one());
    }

    /** Cancels the tasks that were replaced or cancelled as they ran, and returns how many replacements may start now. */
    private int completeCancellationsAndReplacements(Handle handle) {
        List<Long> ids = handle.createQuery(
                        "SELECT task_id FROM cordon.unsettled WHERE task_id IS NOT NULL LIMIT :limit")
                .bind("limit", PROMOTED_AT_ONCE)
                .mapTo(Long.class)
                .list();
        List<Long> locked = StoredTasks.tryLock(
                handle,
                ids,
                StoredTasks.StateTable.WAITING,
                StoredTasks.StateTable.READY,
                StoredTasks.StateTable.ENDED);
        transitions.apply(
                handle,
                StoredTasks.read(handle, TickUpdates.tryLockSchedules(handle, locked)).stream()
                        .filter(task -> task.cancelled() || !TaskFilterSql.FINISHED.contains(task.state()))
                        .map(AdminPolicy::refresh)
                        .toList(),
                null);
        return handle.createQuery("SELECT cordon.start_replacements(:ids)")
                .bindArray("ids", Long.class, ids)
                .mapTo(int.class)
                .one();
    }

    @Override
    public Outcome fire(Scope scope, Function<StoredSchedule, Firing> rule) {
        return ticks.fire(scope, rule);
    }

    @Override
    public List<ExpiredHistory> findExpiredHistory(Retention fallback) {
        return connection.call(handle -> HistoryCleanup.findExpired(handle, fallback));
    }

    @Override
    public boolean deleteHistory(ExpiredHistory expired) {
        return connection.transaction(handle -> HistoryCleanup.delete(handle, expired));
    }
}
