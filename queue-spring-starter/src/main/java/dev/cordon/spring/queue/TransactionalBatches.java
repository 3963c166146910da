package dev.cordon.spring.queue;

import dev.cordon.BatchStatus;
import dev.cordon.Batches;
import dev.cordon.SearchResult;
import dev.cordon.WorkQueue;
import dev.cordon.spring.transaction.QueueTransactions;
import java.util.List;
import java.util.Optional;

/** Batches whose changes join the current Spring transaction. */
record TransactionalBatches(WorkQueue queue, QueueTransactions transactions) implements Batches {
    @Override
    public Optional<BatchStatus> find(String name) {
        return queue.batches().find(name);
    }

    @Override
    public List<BatchStatus> list(int limit) {
        return queue.batches().list(limit);
    }

    @Override
    public SearchResult<BatchStatus> search(String text, long skip, int limit) {
        return queue.batches().search(text, skip, limit);
    }

    @Override
    public boolean cancel(String name) {
        return transactions.change(queue, within -> within.batches().cancel(name));
    }

    @Override
    public boolean delete(String name) {
        return transactions.change(queue, within -> within.batches().delete(name));
    }
}
