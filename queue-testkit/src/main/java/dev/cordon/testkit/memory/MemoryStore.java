package dev.cordon.testkit.memory;

import dev.cordon.spi.BatchBook;
import dev.cordon.spi.Controls;
import dev.cordon.spi.Intake;
import dev.cordon.spi.Ledger;
import dev.cordon.spi.Operations;
import dev.cordon.spi.TaskStore;
import dev.cordon.spi.Timetable;
import dev.cordon.spi.WorkerSession;
import java.sql.Connection;
import java.time.Duration;
import java.time.InstantSource;

/**
 * A {@link TaskStore} in memory, on any clock. It passes the same contract as the store on PostgreSQL. It knows nothing of
 * JDBC transactions: what is written in one takes effect at once. No schedule is ever orphaned, since the store ends with its one process.
 */
public final class MemoryStore implements TaskStore {
    private final Tables tables;
    private final Intake intake;

    public MemoryStore(InstantSource clock) {
        this.tables = new Tables(clock);
        this.intake = tables.atomic(Intake.class, new MemoryIntake(tables));
    }

    @Override
    public Intake intake() {
        return intake;
    }

    @Override
    public Operations within(Connection connection) {
        return this;
    }

    @Override
    public Ledger ledger() {
        return tables.atomic(Ledger.class, new MemoryLedger(tables));
    }

    @Override
    public Controls controls() {
        return tables.atomic(Controls.class, new MemoryControls(tables));
    }

    @Override
    public Timetable timetable() {
        return tables.atomic(Timetable.class, new MemoryTimetable(tables));
    }

    @Override
    public BatchBook batches() {
        return tables.atomic(BatchBook.class, new MemoryBatches(tables));
    }

    @Override
    public WorkerSession openSession(Duration lease) {
        return MemorySession.open(tables);
    }

    /** What drives this store on a fake clock needs to know, and can do to it. */
    public Backstage backstage() {
        return tables.atomic(Backstage.class, new MemoryBackstage(tables));
    }

    @Override
    public void close() {
        // It holds nothing but memory.
    }
}
