package dev.cordon.postgres.upkeep;

import dev.cordon.postgres.connection.WorkerConnection;
import dev.cordon.spi.UpkeepStore.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Moves due tasks from {@code waiting} to {@code ready}, a page at a time.
 *
 * <p>A search normally begins at the start of waiting_by_time, and so finds every due task. An old snapshot keeps the
 * entries of promoted tasks in that index, and each such search would read them all. So after one that read many, searches
 * resume where the last ended. That misses a task which appears behind the cursor, because it committed late, was
 * unparked or was locked at its turn. The next search from the start finds it, after a pause in proportion to the cost.
 */
final class Promoter {
    private static final int PAGE = 1000;

    /** A search from the start that passes over no more index entries than this is repeated with no pause. */
    private static final int FEW_ENTRIES = 10_000;

    /** The pause after any other, as a multiple of the time that it took. */
    private static final int PAUSE_FACTOR = 20;
    /** Bounds the pause after a search that was slow for another reason, such as a lock. */
    private static final long MAX_PAUSE_NANOS = Duration.ofSeconds(10).toNanos();

    /** A full page means that more is due now. */
    private static final String PROMOTE = """
            SELECT promoted AS count, last_run_at AS run_at, last_task_id AS task_id, passed_over,
                   extract(epoch FROM search_time) AS search_time,
                   EXISTS (SELECT FROM cordon.unsettled) AS any_to_complete,
                   CASE WHEN promoted > 0 AND :wake THEN cordon.wake() END,
                   CASE WHEN promoted = :limit THEN 0 ELSE extract(epoch FROM (
                       SELECT min(next.run_at) FROM unnest(ARRAY['backlog', 'ahead', 'alone']) AS lanes (lane), LATERAL (
                           SELECT run_at FROM cordon.waiting WHERE lane = lanes.lane AND NOT parked AND run_at > now()
                           ORDER BY run_at LIMIT 1
                       ) next) - now()) END AS next_due
            FROM cordon.promote(CASE WHEN :fromStart THEN '-infinity' ELSE :runAt::timestamptz END, :taskId, :limit)
            """;

    private final WorkerConnection connection;
    private final boolean notifications;
    private Cursor cursor = new Cursor(Instant.EPOCH, 0);
    private long pauseEndsAt = System.nanoTime();

    /** @param anyToComplete whether there are cancellations or replacements to complete */
    record Promotion(Outcome outcome, boolean anyToComplete) {}

    private record Cursor(Instant runAt, long taskId) {}

    private record Search(
            int count,
            Optional<Duration> nextDue,
            boolean anyToComplete,
            Cursor end,
            long passedOver,
            Duration searchTime) {
        Promotion promotion() {
            return new Promotion(new Outcome(count, nextDue), anyToComplete);
        }
    }

    Promoter(WorkerConnection connection, boolean notifications) {
        this.connection = connection;
        this.notifications = notifications;
    }

    Promotion promote() {
        Duration pauseLeft = Duration.ofNanos(pauseEndsAt - System.nanoTime());
        boolean fromStart = pauseLeft.compareTo(Duration.ZERO) <= 0;
        Search search = connection.call(handle -> handle.createQuery(PROMOTE)
                .bind("fromStart", fromStart)
                .bind("runAt", cursor.runAt())
                .bind("taskId", cursor.taskId())
                .bind("limit", PAGE)
                .bind("wake", notifications)
                .mapTo(Search.class)
                .one());
        cursor = search.end();
        if (!fromStart) {
            return dueWithin(search.promotion(), pauseLeft);
        }
        if (search.passedOver() > FEW_ENTRIES) {
            pauseEndsAt = System.nanoTime()
                    + Math.min(MAX_PAUSE_NANOS, search.searchTime().toNanos() * PAUSE_FACTOR);
        }
        return search.promotion();
    }

    /** Whether a search from the start would pass over many index entries. */
    boolean isResuming() {
        return pauseEndsAt - System.nanoTime() > 0;
    }

    /** Asks for another call by the end of the pause, for the tasks that a resumed search may have missed. */
    private static Promotion dueWithin(Promotion promotion, Duration pauseLeft) {
        Outcome outcome = promotion.outcome();
        Duration nextDue =
                outcome.nextDue().filter(due -> due.compareTo(pauseLeft) < 0).orElse(pauseLeft);
        return new Promotion(new Outcome(outcome.count(), Optional.of(nextDue)), promotion.anyToComplete());
    }
}
