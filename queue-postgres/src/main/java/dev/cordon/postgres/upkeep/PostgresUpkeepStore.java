package dev.cordon.postgres.upkeep;

import dev.cordon.Retention;
import dev.cordon.admin.AdminPolicy;
import dev.cordon.postgres.batch.PostgresBatchStore;
import dev.cordon.postgres.connection.WorkerConnection;
import dev.cordon.postgres.schedule.TickCreator;
import dev.cordon.postgres.task.StoredTasks;
import dev.cordon.postgres.task.StoredTasks.StateTable;
import dev.cordon.postgres.task.TaskFilterSql;
import dev.cordon.postgres.task.TickUpdates;
import dev.cordon.postgres.task.TransitionWriter;
import dev.cordon.spi.UpkeepStore;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.schedule.Firing;
import dev.cordon.spi.schedule.StoredSchedule;
import dev.cordon.spi.task.Transition;
import dev.cordon.spi.worker.ActivityReport;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** Makes due tasks ready, completes cancellations and replacements, fires schedules and deletes expired history. */
public final class PostgresUpkeepStore implements UpkeepStore {
    private static final int COMPLETED_AT_ONCE = 1000;

    /** The rows of the cancelled tasks are deleted at once, or each page would read those of all pages before it. */
    private static final String AFTER_ENDING = """
            WITH completed AS (
                DELETE FROM cordon.cancellation WHERE ctid = ANY (ARRAY(
                    SELECT ctid FROM cordon.cancellation WHERE task_id = ANY (:cancelled) FOR UPDATE SKIP LOCKED))
            ), passed AS (
                DELETE FROM cordon.deadline WHERE task_id = ANY (:locked) AND at <= now() RETURNING task_id
            )
            SELECT (SELECT count(*) FROM passed) AS deadlines, cordon.start_replacements(:ids) AS started
            """;

    /** The transition that follows unparks the task. One that another transaction has locked may be about to be parked. */
    private static final String FORGET_STUCK = """
            DELETE FROM cordon.stuck_run s WHERE task_id = ANY (:ids) AND worker_id IS NULL
            AND (task_id = ANY (:locked) OR NOT EXISTS (SELECT FROM cordon.task WHERE id = s.task_id))
            """;

    private static final String SETTLE_WAKEUPS =
            "SELECT resumed, settled, CASE WHEN resumed > 0 AND ? THEN cordon.wake() END FROM cordon.settle_wakeups(?)";

    private final WorkerConnection connection;
    private final TransitionWriter transitions;
    private final TickCreator ticks;
    private final Promoter promoter;

    /** How many deadlines were removed, and how many replacements became ready. */
    private record AfterEnding(int deadlines, int started) {}

    private record Completed(List<Transition> ended, AfterEnding after) {}

    private record Wakeups(int resumed, int settled) {}

    public PostgresUpkeepStore(WorkerConnection connection, TransitionWriter transitions, TickCreator ticks) {
        this.connection = connection;
        this.transitions = transitions;
        this.ticks = ticks;
        this.promoter = new Promoter(connection, transitions.notifications());
    }

    /** Whether the first due task is costly to find, as under an old snapshot. {@link #promote} then finds it more cheaply than a poll. */
    public boolean hasSlowPromotions() {
        return promoter.isResuming();
    }

    @Override
    public Outcome promote() {
        Promoter.Promotion first = promoter.promote();
        if (!first.anyToComplete()) {
            return first.outcome();
        }
        int members = connection.call(handle -> PostgresBatchStore.cancelLateMembers(handle, COMPLETED_AT_ONCE));
        Completed completed = connection.transaction(this::completeUnsettled);
        Wakeups wakeups =
                connection.call(handle -> handle.select(SETTLE_WAKEUPS, transitions.notifications(), COMPLETED_AT_ONCE)
                        .mapTo(Wakeups.class)
                        .one());
        Promoter.Promotion next = promoter.promote();
        int moved = completed.ended().size() + completed.after().started() + wakeups.resumed();
        // If nothing changed, what remains is locked, and the next poll tries again.
        boolean goOn =
                next.anyToComplete() && moved + members + completed.after().deadlines() + wakeups.settled() > 0;
        return new Outcome(
                first.outcome().count() + moved + next.outcome().count(),
                goOn ? Optional.of(Duration.ZERO) : next.outcome().nextDue(),
                completed.ended().stream().filter(Transition::expires).toList());
    }

    /** Ends some of the tasks that have expired, or were replaced or cancelled as they ran, and starts their replacements. */
    private Completed completeUnsettled(Handle handle) {
        List<Long> ids = handle.createQuery(
                        "SELECT task_id FROM cordon.unsettled WHERE task_id IS NOT NULL LIMIT :limit")
                .bind("limit", COMPLETED_AT_ONCE)
                .mapTo(Long.class)
                .list();
        List<Long> locked = StoredTasks.tryLock(handle, ids, StateTable.WAITING, StateTable.READY, StateTable.ENDED);
        List<Long> ready = TickUpdates.tryLockSchedules(handle, locked);
        handle.createUpdate(FORGET_STUCK)
                .bindArray("ids", Long.class, ids)
                .bindArray("locked", Long.class, ready)
                .execute();
        List<Transition> decided = StoredTasks.read(handle, ready).stream()
                .filter(task -> task.cancelled() || !TaskFilterSql.FINISHED.contains(task.state()))
                .map(AdminPolicy::refresh)
                .toList();
        transitions.apply(handle, decided, null);
        List<Transition> ended = decided.stream()
                .filter(each -> each.to() instanceof Transition.Ended)
                .toList();
        return new Completed(
                ended,
                handle.createQuery(AFTER_ENDING)
                        .bindArray(
                                "cancelled",
                                Long.class,
                                ended.stream().map(each -> each.task().id()).toList())
                        .bindArray("locked", Long.class, ready)
                        .bindArray("ids", Long.class, ids)
                        .mapTo(AfterEnding.class)
                        .one());
    }

    @Override
    public Outcome fire(Scope scope, Function<StoredSchedule, Firing> rule) {
        return ticks.fire(scope, rule);
    }

    @Override
    public List<ExpiredHistory> findExpiredHistory(Retention fallback) {
        connection.call(HistoryCleanup::deleteUnusedFrames);
        return connection.call(handle -> HistoryCleanup.findExpired(handle, fallback));
    }

    @Override
    public boolean deleteHistory(ExpiredHistory expired) {
        return connection.transaction(handle -> HistoryCleanup.delete(handle, expired));
    }

    @Override
    public void addActivity(long worker, ActivityReport report) {
        connection.transaction(handle -> ActivityWriter.insert(handle, worker, report));
    }

    @Override
    public void addLastActivity(ActivityReport report) {
        connection.transaction(handle -> ActivityWriter.insert(handle, null, report));
    }
}
