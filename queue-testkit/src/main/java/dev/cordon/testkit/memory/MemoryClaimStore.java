package dev.cordon.testkit.memory;

import static java.util.stream.Collectors.toMap;

import dev.cordon.flow.ClaimOrder;
import dev.cordon.spi.ClaimStore;
import dev.cordon.spi.claim.ClaimRequest;
import dev.cordon.spi.claim.ClaimResult;
import dev.cordon.spi.claim.LoadedTask;
import dev.cordon.testkit.memory.table.MemoryTables;
import java.util.Collection;
import java.util.Map;

final class MemoryClaimStore implements ClaimStore {
    private final MemoryTables tables;
    private long lastWorker;
    private ClaimOrder order = new ClaimOrder(lastWorker);

    MemoryClaimStore(MemoryTables tables) {
        this.tables = tables;
    }

    @Override
    public ClaimResult claim(long worker, ClaimRequest request) {
        int succeeded = new MemoryRunStore(tables).succeed(worker, request.successes());
        if (worker != lastWorker) {
            lastWorker = worker;
            order = new ClaimOrder(worker);
        }
        return new MemoryClaim(tables, worker, request, order).run(succeeded);
    }

    @Override
    public Map<Long, LoadedTask> load(Collection<Long> taskIds) {
        return taskIds.stream()
                .flatMap(id -> tables.tasks.find(id).stream())
                .collect(toMap(
                        task -> task.id,
                        task -> new LoadedTask(
                                task.payload,
                                task.salt,
                                task.fireTime,
                                task.trace,
                                task.flow,
                                !task.steps.isEmpty(),
                                task.deadline == null ? null : tables.until(task.deadline))));
    }
}
