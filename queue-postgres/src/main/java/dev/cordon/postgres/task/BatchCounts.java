package dev.cordon.postgres.task;

import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * Updates the counts of batches, in the transaction that ends or retries their tasks. The function {@code succeed}
 * counts successes.
 */
public final class BatchCounts {
    private BatchCounts() {}

    static void failed(Handle handle, List<Long> ids) {
        count(handle, ids, 1, 0);
    }

    public static void cancelled(Handle handle, List<Long> ids) {
        count(handle, ids, 0, 1);
    }

    static void noLongerFailed(Handle handle, List<Long> ids) {
        count(handle, ids, -1, 0);
    }

    /** The share lock keeps a batch from ending just as one of its failed tasks becomes unfinished again. */
    static void keepBatchesOpen(Handle handle, List<Long> ids) {
        if (!ids.isEmpty()) {
            handle.createUpdate("""
                            SELECT FROM cordon.batch WHERE id = ANY (ARRAY(SELECT batch_id FROM cordon.member WHERE task_id = ANY (:ids)))
                            FOR KEY SHARE
                            """).bindArray("ids", Long.class, ids).execute();
        }
    }

    private static void count(Handle handle, List<Long> ids, int failed, int cancelled) {
        if (!ids.isEmpty()) {
            handle.createUpdate("SELECT cordon.count_in_batches(:ids, 0, :failed, :cancelled)")
                    .bindArray("ids", Long.class, ids)
                    .bind("failed", failed)
                    .bind("cancelled", cancelled)
                    .execute();
        }
    }
}
