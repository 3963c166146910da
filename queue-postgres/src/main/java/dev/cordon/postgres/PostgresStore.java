package dev.cordon.postgres;

import dev.cordon.spi.BatchBook;
import dev.cordon.spi.Controls;
import dev.cordon.spi.Intake;
import dev.cordon.spi.Ledger;
import dev.cordon.spi.TaskStore;
import dev.cordon.spi.Timetable;
import dev.cordon.spi.WorkerSession;
import java.sql.Connection;
import java.time.Duration;

final class PostgresStore implements TaskStore {
    private final Sources sources;
    private final Database database;
    private final Schema schema;
    private final boolean notifications;
    private final TaskWriter writer;
    private final Declarations declarations;

    PostgresStore(Sources sources, Database database, Schema schema, boolean notifications) {
        this.sources = sources;
        this.database = database;
        this.schema = schema;
        this.notifications = notifications;
        this.writer = new TaskWriter(schema, notifications);
        this.declarations = new Declarations(schema, new Mover(notifications));
    }

    @Override
    public Intake intake() {
        Intake direct = new PostgresIntake(writer, declarations, database, null);
        // An application's data source may choose its connection by thread, so no thread may write for another there.
        return sources.ownPool() ? new SharedCommits(direct) : direct;
    }

    @Override
    public Intake intakeWithin(Connection connection) {
        return new PostgresIntake(writer, declarations, database, connection);
    }

    @Override
    public Ledger ledger() {
        return new PostgresLedger(database);
    }

    @Override
    public Controls controls() {
        return new PostgresControls(database, new Mover(notifications));
    }

    @Override
    public Timetable timetable() {
        return new PostgresTimetable(database, declarations, new Mover(notifications));
    }

    @Override
    public BatchBook batches() {
        return new PostgresBatches(database, notifications);
    }

    @Override
    public WorkerSession openSession(Duration lease) {
        return PostgresSession.open(sources.forWorkers(), database, schema, lease, notifications);
    }

    @Override
    public void close() {
        sources.close();
    }
}
