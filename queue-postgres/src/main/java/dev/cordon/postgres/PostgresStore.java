package dev.cordon.postgres;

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

final class PostgresStore implements TaskStore {
    private final Sources sources;
    private final Database database;
    private final Schema schema;
    private final Mover mover;
    private final TaskWriter writer;
    private final Declarations declarations;
    private final ScheduleLeases leases;
    private final Operations own;
    private final Intake intake;

    PostgresStore(Sources sources, Database database, Schema schema, boolean notifications) {
        this.sources = sources;
        this.database = database;
        this.schema = schema;
        this.mover = new Mover(notifications);
        this.writer = new TaskWriter(schema, notifications);
        this.declarations = new Declarations(schema, mover);
        this.leases = new ScheduleLeases(sources, schema, declarations);
        this.own = new OperationsOn(database);
        // An application's data source may choose its connection by thread, so no thread may write for another there.
        this.intake = sources.ownPool() ? new SharedCommits(own.intake()) : own.intake();
    }

    @Override
    public Intake intake() {
        return intake;
    }

    @Override
    public Ledger ledger() {
        return own.ledger();
    }

    @Override
    public Controls controls() {
        return own.controls();
    }

    @Override
    public Timetable timetable() {
        return own.timetable();
    }

    @Override
    public BatchBook batches() {
        return own.batches();
    }

    @Override
    public Operations within(Connection connection) {
        return new OperationsOn(database.within(connection));
    }

    @Override
    public WorkerSession openSession(Duration lease) {
        return PostgresSession.open(sources.forWorkers(), database, schema, lease, mover.notifications());
    }

    @Override
    public void close() {
        try (sources) {
            leases.close();
        }
    }

    private final class OperationsOn implements Operations {
        private final Calls calls;

        OperationsOn(Calls calls) {
            this.calls = calls;
        }

        @Override
        public Intake intake() {
            return new PostgresIntake(writer, calls);
        }

        @Override
        public Ledger ledger() {
            return new PostgresLedger(calls);
        }

        @Override
        public Controls controls() {
            return new PostgresControls(calls, mover);
        }

        @Override
        public Timetable timetable() {
            return new PostgresTimetable(database, calls, declarations, leases);
        }

        @Override
        public BatchBook batches() {
            return new PostgresBatches(calls, mover.notifications());
        }
    }
}
