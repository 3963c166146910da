package dev.cordon.benchmarks.agent;

import static java.util.Objects.requireNonNull;

import dev.cordon.benchmarks.agent.TaskSource.PlannedTask;
import dev.dbos.transact.DBOS;
import dev.dbos.transact.DBOSClient;
import dev.dbos.transact.config.DBOSConfig;
import dev.dbos.transact.migrations.MigrationManager;
import dev.dbos.transact.workflow.Queue;
import dev.dbos.transact.workflow.Workflow;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * DBOS Transact, tuned for throughput. Without a Conductor key or an admin server, which its defaults leave out, it
 * connects only to the database.
 */
final class DbosLibrary implements LibraryAdapter {
    /** One thread starts the workflows of a queue in turn, and DBOS has one such thread for each core. */
    private static final List<Queue> QUEUES = IntStream.range(
                    0, Runtime.getRuntime().availableProcessors())
            .mapToObj(i -> new Queue("queue-" + i).withWorkerConcurrency(100).withPollingInterval(Duration.ofMillis(5)))
            .toList();

    /** For its listener and its periodic queries. */
    private static final int OWN_CONNECTIONS = 2;

    private final SchemaPool pool;
    private final DBOSConfig config;
    private final DBOSClient client;
    private @Nullable Job job;

    /** DBOS calls a workflow through a proxy of its interface. */
    public interface Job {
        void run(Payload payload);
    }

    /** A workflow of empty steps. */
    public record SteppedJob(DBOS dbos, List<String> steps, CountingHandler counter) implements Job {
        @Override
        @Workflow
        public void run(Payload payload) {
            counter.begin(payload);
            for (String step : steps) {
                dbos.runStep(() -> {}, step);
            }
            counter.end(true, 1);
        }
    }

    DbosLibrary(Setup setup, SchemaPool pool) {
        this.pool = pool;
        config = DBOSConfig.defaults("benchmarks")
                .withDataSource(pool.dataSource())
                .withDatabaseSchema(setup.schema())
                .withAppVersion("1")
                .withMigrate(false);
        MigrationManager.runMigrations(config);
        client = new DBOSClient(pool.dataSource(), setup.schema());
    }

    @Override
    public void enqueue(PlannedTask task) {
        Queue queue = QUEUES.get((int) (task.number() % QUEUES.size()));
        client.enqueueWorkflow(
                new DBOSClient.EnqueueOptions("run", SteppedJob.class.getName(), queue.name()),
                new Object[] {task.payload()});
    }

    /** It has no call that enqueues several. */
    @Override
    public void enqueueAll(List<PlannedTask> tasks) {
        tasks.parallelStream().forEach(this::enqueue);
    }

    @Override
    public Runnable start(Work work, CountingHandler counter) throws SQLException {
        Work.Group group = work.groups().get(0);
        DBOS dbos = new DBOS(config);
        job = dbos.registerProxy(Job.class, new SteppedJob(dbos, group.stepNames(), counter));
        if (group.has(Setting.CALLERS)) {
            pool.dataSource().setMaximumPoolSize(group.number(Setting.CALLERS) + OWN_CONNECTIONS);
            pool.fill();
        } else {
            QUEUES.forEach(dbos::registerQueue);
        }
        dbos.launch();
        return dbos::shutdown;
    }

    /** Calls the workflow on the work's {@link Setting#CALLERS} threads for the given time, and returns how often. */
    long callDirectly(Work work, long millis) throws InterruptedException, ExecutionException {
        Job started = requireNonNull(job, "No worker was started.");
        Work.Group group = work.groups().get(0);
        Payload payload = Payload.of(group);
        return Producers.repeat(group.number(Setting.CALLERS), millis, () -> started.run(payload));
    }

    @Override
    public boolean hasUnfinished() throws SQLException {
        return pool.finds("SELECT FROM workflow_status WHERE status <> 'SUCCESS' LIMIT 1");
    }

    @Override
    public void close() {
        client.close();
    }
}
