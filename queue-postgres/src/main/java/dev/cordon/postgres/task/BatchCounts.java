package dev.cordon.postgres.task;

import java.util.List;

/**
 * Updates the counts of batches, in the transaction that ends or retries their tasks. The function {@code succeed}
 * counts successes.
 */
final class BatchCounts {
    private BatchCounts() {}

    static void failed(Pipeline writes, List<Long> ids) {
        count(writes, ids, 1, 0);
    }

    static void cancelled(Pipeline writes, List<Long> ids) {
        count(writes, ids, 0, 1);
    }

    static void noLongerFailed(Pipeline writes, List<Long> ids) {
        count(writes, ids, -1, 0);
    }

    /** The share lock keeps a batch from ending just as one of its failed tasks becomes unfinished again. */
    static void keepBatchesOpen(Pipeline writes, List<Long> ids) {
        writes.addForIds("""
                SELECT FROM cordon.batch
                WHERE id = ANY (ARRAY(SELECT batch_id FROM cordon.member WHERE task_id = ANY (?::bigint[]))) FOR KEY SHARE
                """, ids);
    }

    private static void count(Pipeline writes, List<Long> ids, int failed, int cancelled) {
        writes.addForIds("SELECT cordon.count_in_batches(?::bigint[], 0, ?, ?)", ids)
                .value(failed)
                .value(cancelled);
    }
}
