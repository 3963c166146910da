package dev.cordon.postgres;

import dev.cordon.spi.BatchStore;
import dev.cordon.spi.ClientStore;
import dev.cordon.spi.Enqueuer;
import dev.cordon.spi.ScheduleStore;
import dev.cordon.spi.TaskAdmin;
import dev.cordon.spi.TaskQueries;
import dev.cordon.spi.TaskStore;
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
    private final ClientStore own;
    private final Enqueuer enqueuer;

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
        this.enqueuer = sources.ownPool() ? new SharedCommits(own.enqueuer()) : own.enqueuer();
    }

    @Override
    public Enqueuer enqueuer() {
        return enqueuer;
    }

    @Override
    public TaskQueries queries() {
        return own.queries();
    }

    @Override
    public TaskAdmin admin() {
        return own.admin();
    }

    @Override
    public ScheduleStore schedules() {
        return own.schedules();
    }

    @Override
    public BatchStore batches() {
        return own.batches();
    }

    @Override
    public ClientStore within(Connection connection) {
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

    private final class OperationsOn implements ClientStore {
        private final Calls calls;

        OperationsOn(Calls calls) {
            this.calls = calls;
        }

        @Override
        public Enqueuer enqueuer() {
            return new PostgresIntake(writer, calls);
        }

        @Override
        public TaskQueries queries() {
            return new PostgresLedger(calls);
        }

        @Override
        public TaskAdmin admin() {
            return new PostgresControls(calls, mover);
        }

        @Override
        public ScheduleStore schedules() {
            return new PostgresTimetable(database, calls, declarations, leases);
        }

        @Override
        public BatchStore batches() {
            return new PostgresBatches(calls, mover.notifications());
        }
    }
}
