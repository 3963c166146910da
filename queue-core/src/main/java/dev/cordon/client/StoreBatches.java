package dev.cordon.client;

import dev.cordon.BatchStatus;
import dev.cordon.Batches;
import dev.cordon.SearchResult;
import dev.cordon.spi.BatchStore;
import dev.cordon.util.Require;
import java.util.List;
import java.util.Optional;

record StoreBatches(BatchStore store, StoreTaskSelection tasks) implements Batches {
    static String checked(String name) {
        return Require.key("Batch name", name);
    }

    @Override
    public Optional<BatchStatus> find(String name) {
        return store.list(checked(name), 1).stream().findAny();
    }

    @Override
    public List<BatchStatus> list(int limit) {
        return store.list(null, Require.between("limit", limit, 1, StoreTaskSelection.MAX_LISTED));
    }

    @Override
    public SearchResult<BatchStatus> search(String text, long skip, int limit) {
        return store.search(
                text.isEmpty() ? text : Require.key("The text to look for", text),
                Require.between("skip", skip, 0, Long.MAX_VALUE),
                Require.between("limit", limit, 1, StoreTaskSelection.MAX_LISTED));
    }

    @Override
    public boolean cancel(String name) {
        boolean open = store.markCancelled(checked(name));
        if (open) {
            tasks.cancelBatch(name);
            store.endFinished();
        }
        return open;
    }

    @Override
    public boolean delete(String name) {
        return store.delete(checked(name));
    }
}
