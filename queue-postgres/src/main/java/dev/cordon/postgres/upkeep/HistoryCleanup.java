package dev.cordon.postgres.upkeep;

import dev.cordon.Death;
import dev.cordon.KindActivity;
import dev.cordon.Retention;
import dev.cordon.flow.RunnableTasks;
import dev.cordon.postgres.task.TransitionWriter;
import dev.cordon.spi.UpkeepStore;
import dev.cordon.spi.UpkeepStore.ExpiredHistory;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Deletes expired history. Both statements walk ended_by_age, which has no failed task. */
final class HistoryCleanup {
    private static final int DELETED_AT_ONCE = 1000;
    private static final int FRAMES_DELETED_AT_ONCE = 10_000;

    /**
     * Skips from one kind to the next. It reads the retained tasks only for a limit by count or bytes, from the newest
     * until the limit is passed. It also deletes removed schedules whose last ticks have ended, expired rates, holds, leases
     * and batches, completed cancellations, and old deaths and activity.
     */
    private static final String FIND_EXPIRED = """
            WITH RECURSIVE oldest AS (
                (SELECT kind, aged_from FROM cordon.ended WHERE state <> 'failed'
                 ORDER BY cordon.digest('', kind), aged_from LIMIT 1)
                UNION ALL
                SELECT next.* FROM oldest, LATERAL (
                    SELECT kind, aged_from FROM cordon.ended WHERE state <> 'failed' AND cordon.digest('', kind) > cordon.digest('', oldest.kind)
                    ORDER BY cordon.digest('', kind), aged_from LIMIT 1
                ) next
            ), removed_schedules AS (
                DELETE FROM cordon.schedule WHERE name = ANY (ARRAY(
                    SELECT name FROM cordon.schedule WHERE removed AND task_id IS NULL FOR UPDATE SKIP LOCKED))
            ), expired_rates AS (
                DELETE FROM cordon.rate WHERE ctid = ANY (ARRAY(
                    SELECT ctid FROM cordon.rate WHERE expires_at < now() ORDER BY expires_at LIMIT 50000 FOR UPDATE SKIP LOCKED))
            ), ended_holds AS (
                DELETE FROM cordon.key_hold WHERE ctid = ANY (ARRAY(
                    SELECT ctid FROM cordon.key_hold WHERE until < now() - :holdsKept::interval ORDER BY until LIMIT 50000 FOR UPDATE SKIP LOCKED))
            ), expired_leases AS (
                DELETE FROM cordon.schedule_lease WHERE ctid = ANY (ARRAY(
                    -- After an outage, an open queue renews a lease that has expired.
                    SELECT ctid FROM cordon.schedule_lease WHERE expires_at < now() - interval '7 days' FOR UPDATE SKIP LOCKED))
            ), completed_cancellations AS (
                DELETE FROM cordon.cancellation WHERE ctid = ANY (ARRAY(
                    SELECT ctid FROM cordon.cancellation c
                    WHERE NOT EXISTS (SELECT FROM cordon.place WHERE task_id = c.task_id AND state NOT IN ('succeeded', 'cancelled') OFFSET 0)
                    FOR UPDATE SKIP LOCKED))
                -- A task may have been removed before the transaction that cancelled it added to its history.
                RETURNING CASE WHEN NOT EXISTS (SELECT FROM cordon.task WHERE id = task_id) THEN cordon.forget(ARRAY[task_id]) END
            ), old_deaths AS (
                DELETE FROM cordon.death WHERE id = ANY (ARRAY(
                    SELECT id FROM cordon.death d WHERE id <= (SELECT id FROM cordon.death ORDER BY id DESC OFFSET :deaths LIMIT 1)
                    AND NOT EXISTS (SELECT FROM cordon.worker WHERE death_id = d.id)
                    ORDER BY id LIMIT 200 FOR UPDATE SKIP LOCKED))
            ), old_activity AS (
                DELETE FROM cordon.activity WHERE ctid = ANY (ARRAY(
                    SELECT ctid FROM cordon.activity WHERE last_at < now() - :activityKept::interval
                    ORDER BY last_at LIMIT 50000 FOR UPDATE SKIP LOCKED))
            ), expired_batches AS (
                DELETE FROM cordon.batch WHERE id = ANY (ARRAY(
                    SELECT id FROM cordon.batch WHERE expires_at < now() AND NOT EXISTS (
                        SELECT FROM cordon.place WHERE task_id = follow_up AND state NOT IN ('succeeded', 'cancelled') OFFSET 0)
                    ORDER BY expires_at LIMIT 10000 FOR UPDATE SKIP LOCKED))
            )
            SELECT oldest.kind, cutoff.aged_from AS ended_at, cutoff.task_id
            FROM oldest LEFT JOIN cordon.kind k ON k.name = oldest.kind, LATERAL (
                SELECT now() - coalesce(k.retained_for, :maxAge::interval) AS aged_from, :unbounded AS task_id
                UNION ALL (
                    SELECT aged_from, task_id FROM (
                        SELECT aged_from, task_id, row_number() OVER newest AS count, sum(payload_bytes) OVER newest AS bytes
                        FROM cordon.ended
                        WHERE state <> 'failed' AND cordon.digest('', kind) = cordon.digest('', oldest.kind) AND aged_from <= now()
                          AND least(coalesce(k.retained_count, :maxCount), coalesce(k.retained_bytes, :maxBytes)) < :unbounded
                        WINDOW newest AS (ORDER BY aged_from DESC, task_id + 0 DESC ROWS UNBOUNDED PRECEDING)
                    ) kept
                    WHERE count > coalesce(k.retained_count, :maxCount) OR bytes > coalesce(k.retained_bytes, :maxBytes) LIMIT 1)
                ORDER BY aged_from DESC, task_id DESC LIMIT 1
            ) cutoff
            WHERE oldest.aged_from <= cutoff.aged_from
            """;

    /** Locks the oldest tasks and their keys, and returns those that can be deleted. A publisher may have locked a key. */
    private static final String OLDEST = """
            WITH oldest AS MATERIALIZED (
                SELECT task_id, ended_at,
                       (SELECT count(*) FROM cordon.task_key WHERE task_id = e.task_id) AS keys,
                       greatest((SELECT ended_at + max(held_for) FROM cordon.task_key WHERE task_id = e.task_id),
                                CASE WHEN state = 'cancelled' THEN (
                                    SELECT now() + :cleanUpPause::interval FROM cordon.clean_up c WHERE of_task = e.task_id
                                    AND (SELECT p.state NOT IN ('succeeded', 'cancelled') FROM cordon.place p WHERE p.task_id = c.task_id)
                                    LIMIT 1) END) AS free_at
                FROM cordon.ended e
                WHERE state <> 'failed' AND cordon.digest('', kind) = cordon.digest('', :kind) AND kind = :kind
                  AND (aged_from, task_id + 0) <= (:endedAt, :taskId)
                ORDER BY aged_from, task_id + 0 LIMIT :limit FOR UPDATE SKIP LOCKED
            ), postponed AS (
                UPDATE cordon.ended e SET aged_from = (SELECT free_at FROM oldest WHERE task_id = e.task_id)
                WHERE task_id = ANY (ARRAY(SELECT task_id FROM oldest WHERE free_at > now()))
            )
            SELECT count(*) FILTER (WHERE free_at > now()) AS postponed, coalesce(array_agg(task_id) FILTER (WHERE CASE
                       WHEN free_at > now() THEN false WHEN keys = 0 THEN true
                       ELSE keys = (SELECT count(*) FROM (
                           SELECT FROM cordon.task_key WHERE task_id = oldest.task_id FOR UPDATE SKIP LOCKED) locked) END),
                   '{}') AS deletable
            FROM oldest
            """;

    private HistoryCleanup() {}

    private record Oldest(int postponed, List<Long> deletable) {}

    static List<ExpiredHistory> findExpired(Handle handle, Retention fallback) {
        return handle.createQuery(FIND_EXPIRED)
                .bindMethods(fallback)
                .bind("deaths", Death.KEPT)
                .bind("activityKept", KindActivity.KEPT)
                .bind("holdsKept", RunnableTasks.GRACE)
                .bind("unbounded", Long.MAX_VALUE)
                .mapTo(ExpiredHistory.class)
                .list();
    }

    static int deleteUnusedFrames(Handle handle) {
        return handle.execute("SELECT cordon.delete_unused_frames(?)", FRAMES_DELETED_AT_ONCE);
    }

    static boolean delete(Handle handle, ExpiredHistory expired) {
        Oldest oldest = handle.createQuery(OLDEST)
                .bindMethods(expired)
                .bind("limit", DELETED_AT_ONCE)
                .bind("cleanUpPause", UpkeepStore.KEPT_FOR_CLEAN_UP)
                .mapTo(Oldest.class)
                .one();
        TransitionWriter.delete(handle, oldest.deletable(), List.of());
        return oldest.postponed() + oldest.deletable().size() > 0;
    }
}
