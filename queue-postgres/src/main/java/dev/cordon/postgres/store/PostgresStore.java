package dev.cordon.postgres.store;

import dev.cordon.postgres.admin.PostgresTaskAdmin;
import dev.cordon.postgres.batch.PostgresBatchStore;
import dev.cordon.postgres.connection.ConnectionSources;
import dev.cordon.postgres.connection.PooledExecutor;
import dev.cordon.postgres.connection.SqlExecutor;
import dev.cordon.postgres.enqueue.GroupCommitEnqueuer;
import dev.cordon.postgres.enqueue.PostgresEnqueuer;
import dev.cordon.postgres.enqueue.TaskWriter;
import dev.cordon.postgres.jdbc.SchemaName;
import dev.cordon.postgres.query.PostgresTaskQueries;
import dev.cordon.postgres.schedule.PostgresScheduleStore;
import dev.cordon.postgres.schedule.ScheduleChanges;
import dev.cordon.postgres.schedule.ScheduleLeases;
import dev.cordon.postgres.schema.Migrator;
import dev.cordon.postgres.task.TransitionWriter;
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
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Puts the PostgreSQL implementations of the store's roles together. */
public final class PostgresStore implements TaskStore {
    private final ConnectionSources sources;
    private final PooledExecutor pooled;
    private final SchemaName schema;
    private final TransitionWriter transitions;
    private final TaskWriter writer;
    private final ScheduleChanges changes;
    private final ScheduleLeases leases;
    private final ClientStore own;
    private final Enqueuer enqueuer;

    /** Opens a store with the default settings. */
    public static TaskStore open(String jdbcUrl, String schema) {
        SchemaName name = new SchemaName(schema);
        return open(ConnectionSources.at(jdbcUrl, null), null, null, name, true, true);
    }

    /** Migrates or checks the schema. The sources are closed with the store, or at once if this fails. */
    public static TaskStore open(
            ConnectionSources sources,
            @Nullable DataSource workerConnections,
            @Nullable Boolean workersBehindPooler,
            SchemaName schema,
            boolean migrate,
            boolean notifications) {
        try {
            new Migrator(sources, schema).prepare(migrate);
            return new PostgresStore(
                    sources.withWorkersOn(workerConnections, workersBehindPooler), schema, notifications);
        } catch (RuntimeException e) {
            sources.close();
            throw e;
        }
    }

    private PostgresStore(ConnectionSources sources, SchemaName schema, boolean notifications) {
        this.sources = sources;
        this.pooled = new PooledExecutor(sources.shared(), schema);
        this.schema = schema;
        this.transitions = new TransitionWriter(notifications);
        this.writer = new TaskWriter(schema, notifications);
        this.changes = new ScheduleChanges(transitions);
        this.leases = new ScheduleLeases(sources, schema, changes);
        this.own = operationsOn(pooled);
        this.enqueuer = new GroupCommitEnqueuer(writer, pooled);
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
        return operationsOn(pooled.within(connection));
    }

    @Override
    public WorkerSession openSession(Duration lease) {
        return PostgresWorkerSession.open(sources.forWorkers(), pooled, schema, lease, transitions.notifications());
    }

    @Override
    public void close() {
        try (sources) {
            leases.close();
        }
    }

    private ClientStore operationsOn(SqlExecutor executor) {
        return new Operations(
                new PostgresEnqueuer(writer, executor),
                new PostgresTaskQueries(executor),
                new PostgresTaskAdmin(executor, transitions),
                new PostgresScheduleStore(pooled, executor, changes, leases),
                new PostgresBatchStore(executor, transitions.notifications()));
    }

    private record Operations(
            Enqueuer enqueuer, TaskQueries queries, TaskAdmin admin, ScheduleStore schedules, BatchStore batches)
            implements ClientStore {}
}
