package dev.cordon.postgres.claim;

import org.jdbi.v3.core.Handle;

/**
 * Moves restored tasks to the front of their queue and kind. They have the transaction ids of the server that they were
 * dumped from, which may be higher than any on this server. Every new task would then be claimed before them.
 */
final class RestoredTasks {
    private static final int MOVED_AT_ONCE = 10_000;

    /**
     * No task that was enqueued here can be visible and yet not before the snapshot's xmax. Rows are replaced and not updated,
     * since a claim deletes by ctid.
     */
    private static final String MOVE = """
            WITH restored AS MATERIALIZED (
                SELECT digest, rank FROM cordon.ready_range WHERE xid >= pg_snapshot_xmax(pg_current_snapshot())
            ), taken AS (
                DELETE FROM cordon.ready WHERE ctid = ANY (ARRAY(
                    SELECT first.row FROM restored, LATERAL (
                        SELECT ctid AS row FROM cordon.ready
                        WHERE cordon.digest(queue, kind) = restored.digest AND flow = 0 AND 0 - priority = restored.rank
                          AND xid >= pg_snapshot_xmax(pg_current_snapshot())
                        ORDER BY xid, task_id + 0 LIMIT :limit FOR UPDATE SKIP LOCKED) first
                    LIMIT :limit))
                RETURNING task_id, run_at, payload_bytes, attempts, priority, queue, kind, trouble, '0'::xid8
            )
            INSERT INTO cordon.ready (task_id, run_at, payload_bytes, attempts, priority, queue, kind, trouble, xid) TABLE taken
            """;

    private RestoredTasks() {}

    /** Moves some. They are now before every cursor, as may be those that another worker moves. */
    static int moveToFront(Handle handle) {
        return handle.createUpdate(MOVE).bind("limit", MOVED_AT_ONCE).execute();
    }
}
