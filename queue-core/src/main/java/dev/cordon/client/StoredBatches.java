package dev.cordon.client;

import dev.cordon.BatchStatus;
import dev.cordon.Batches;
import dev.cordon.spi.BatchBook;
import dev.cordon.text.Require;
import java.util.List;
import java.util.Optional;

record StoredBatches(BatchBook book, Selection tasks) implements Batches {
    static String checked(String name) {
        return Require.key("Batch name", name);
    }

    @Override
    public Optional<BatchStatus> find(String name) {
        return book.list(checked(name), 1).stream().findAny();
    }

    @Override
    public List<BatchStatus> list(int limit) {
        return book.list(null, Require.between("limit", limit, 1, Selection.MAX_LISTED));
    }

    @Override
    public boolean cancel(String name) {
        boolean open = book.markCancelled(checked(name));
        if (open) {
            tasks.cancelBatch(name);
            book.settle();
        }
        return open;
    }

    @Override
    public boolean delete(String name) {
        return book.delete(checked(name));
    }
}
