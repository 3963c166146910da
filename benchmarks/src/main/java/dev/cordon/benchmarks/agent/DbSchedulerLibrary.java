package dev.cordon.benchmarks.agent;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerClient;
import com.github.kagkarlsson.scheduler.serializer.JacksonSerializer;
import com.github.kagkarlsson.scheduler.serializer.Serializer;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import dev.cordon.benchmarks.agent.TaskSource.PlannedTask;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** db-scheduler, tuned for throughput: lock-and-fetch polling, with many executions fetched ahead. */
final class DbSchedulerLibrary implements LibraryAdapter {
    // It leaves creating its table to the application.
    private static final String TABLE = """
            CREATE TABLE IF NOT EXISTS scheduled_tasks (
                task_name            text NOT NULL,
                task_instance        text NOT NULL,
                task_data            bytea,
                execution_time       timestamptz NOT NULL,
                picked               boolean NOT NULL,
                picked_by            text,
                last_success         timestamptz,
                last_failure         timestamptz,
                consecutive_failures integer,
                last_heartbeat       timestamptz,
                version              bigint NOT NULL,
                priority             smallint,
                PRIMARY KEY (task_name, task_instance)
            );
            CREATE INDEX IF NOT EXISTS by_time ON scheduled_tasks (execution_time);
            CREATE INDEX IF NOT EXISTS by_heartbeat ON scheduled_tasks (last_heartbeat);
            CREATE INDEX IF NOT EXISTS by_priority ON scheduled_tasks (priority DESC, execution_time);
            """;

    // Its default, Java serialization, would make the payload larger than the others'.
    private final Serializer json = new JacksonSerializer();
    private final SchemaPool pool;
    private final SchedulerClient client;

    DbSchedulerLibrary(SchemaPool pool) throws SQLException {
        this.pool = pool;
        pool.execute(TABLE);
        client = SchedulerClient.Builder.create(pool.dataSource())
                .serializer(json)
                .build();
    }

    @Override
    public void enqueue(PlannedTask task) {
        client.scheduleIfNotExists(instance(task), Instant.now());
    }

    @Override
    public void enqueueAll(List<PlannedTask> tasks) {
        client.scheduleBatch(tasks.stream().<TaskInstance<?>>map(this::instance).toList(), Instant.now());
    }

    @Override
    public Runnable start(Work work, CountingHandler handler) {
        var task =
                Tasks.oneTime("task", Payload.class).execute((instance, context) -> handler.handle(instance.getData()));
        Scheduler scheduler = Scheduler.create(pool.dataSource(), task)
                .serializer(json)
                .threads(20)
                .pollUsingLockAndFetch(4, 20)
                .pollingInterval(Duration.ofMillis(100))
                .build();
        scheduler.start();
        return scheduler::stop;
    }

    @Override
    public boolean hasUnfinished() throws SQLException {
        return pool.finds("SELECT FROM scheduled_tasks LIMIT 1");
    }

    @Override
    public void close() {
        // Its client has nothing to close.
    }

    private TaskInstance<Payload> instance(PlannedTask task) {
        return new TaskInstance<>("task", Long.toString(task.number()), task.payload());
    }
}
