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

    static void reopen(Pipeline writes, List<Long> retried) {
        writes.addForIds("SELECT cordon.reopen_batches(?::bigint[])", retried);
    }

    private static void count(Pipeline writes, List<Long> ids, int failed, int cancelled) {
        writes.addForIds("SELECT cordon.count_in_batches(?::bigint[], 0, ?, ?)", ids)
                .value(failed)
                .value(cancelled);
    }
}
