package dev.cordon.testkit.memory;

import dev.cordon.spi.BatchStore;
import dev.cordon.spi.ClaimStore;
import dev.cordon.spi.ClientStore;
import dev.cordon.spi.Enqueuer;
import dev.cordon.spi.HandlerStore;
import dev.cordon.spi.HeartbeatStore;
import dev.cordon.spi.IsolationStore;
import dev.cordon.spi.PollStore;
import dev.cordon.spi.RunStore;
import dev.cordon.spi.ScheduleStore;
import dev.cordon.spi.TaskAdmin;
import dev.cordon.spi.TaskQueries;
import dev.cordon.spi.TaskStore;
import dev.cordon.spi.UpkeepStore;
import dev.cordon.spi.WorkerSession;
import dev.cordon.spi.WorkerStore;
import dev.cordon.testkit.memory.table.MemoryTables;
import java.sql.Connection;
import java.time.Duration;
import java.time.InstantSource;

/**
 * A {@link TaskStore} in memory, on any clock. It passes the same contract as the store on PostgreSQL. It ignores JDBC transactions: what is written in one takes effect at once. No schedule is ever orphaned, since the store ends with its one process.
 */
public final class MemoryStore implements TaskStore {
    private final MemoryTables tables;
    private final Enqueuer enqueuer;

    public MemoryStore(InstantSource clock) {
        this.tables = new MemoryTables(clock);
        this.enqueuer = tables.atomic(Enqueuer.class, new MemoryEnqueuer(tables));
    }

    @Override
    public Enqueuer enqueuer() {
        return enqueuer;
    }

    @Override
    public ClientStore within(Connection connection) {
        return this;
    }

    @Override
    public TaskQueries queries() {
        return tables.atomic(TaskQueries.class, new MemoryTaskQueries(tables));
    }

    @Override
    public TaskAdmin admin() {
        return tables.atomic(TaskAdmin.class, new MemoryTaskAdmin(tables));
    }

    @Override
    public ScheduleStore schedules() {
        return tables.atomic(ScheduleStore.class, new MemoryScheduleStore(tables));
    }

    @Override
    public BatchStore batches() {
        return tables.atomic(BatchStore.class, new MemoryBatchStore(tables));
    }

    @Override
    public WorkerSession openSession(Duration lease) {
        RunStore runs = tables.atomic(RunStore.class, new MemoryRunStore(tables));
        MemoryHeartbeatStore heartbeats = new MemoryHeartbeatStore(tables, runs);
        return new WorkerSession(
                tables.atomic(HeartbeatStore.class, heartbeats),
                tables.atomic(WorkerStore.class, new MemoryWorkerStore(tables)),
                tables.atomic(ClaimStore.class, new MemoryClaimStore(tables)),
                runs,
                tables.atomic(PollStore.class, new MemoryPollStore(tables)),
                tables.atomic(BatchStore.class, new MemoryBatchStore(tables)),
                tables.atomic(IsolationStore.class, new MemoryIsolationStore(tables)),
                tables.atomic(UpkeepStore.class, new MemoryUpkeepStore(tables)),
                tables.atomic(HandlerStore.class, new MemoryHandlerStore(tables)),
                tables.atomic(Runnable.class, heartbeats::unlock));
    }

    public StoreTestHooks testHooks() {
        return tables.atomic(StoreTestHooks.class, new MemoryTestHooks(tables));
    }

    @Override
    public void close() {
        // There is nothing to release.
    }
}
