package dev.cordon.it.support;

import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.cordon.Backoff;
import dev.cordon.Enqueued;
import dev.cordon.Task;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.WorkerBuilder;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;

/** A queue in a schema of its own, with workers in this JVM. */
public abstract class PostgresTestBase {
    public static final Duration BEAT = Duration.ofMillis(100);
    public static final TaskKind<String> TEXT =
            TaskKind.of("text", String.class).backoff(Backoff.fixed(Duration.ofMillis(10)));

    private final Deque<AutoCloseable> toClose = new ConcurrentLinkedDeque<>();

    public final TestDatabase database;
    public final String schema;
    public final Psql sql;
    public final WorkQueue queue;

    /** For handlers to wait on. It opens when the test ends, if not before. */
    public final CountDownLatch proceed = new CountDownLatch(1);

    public PostgresTestBase() {
        this(TestDatabase.shared());
    }

    public PostgresTestBase(TestDatabase database) {
        this.database = database;
        this.schema = database.newSchema();
        this.sql = new Psql(database.dataSource(), schema);
        this.queue = open(PostgresQueue.builder(database.jdbcUrl()));
    }

    @AfterEach
    final void closeEverything() throws Exception {
        proceed.countDown();
        while (!toClose.isEmpty()) {
            toClose.pop().close();
        }
    }

    public final <T extends AutoCloseable> T closing(T resource) {
        toClose.push(resource);
        return resource;
    }

    /** Another queue on the same schema. */
    public final WorkQueue open(PostgresQueue.Builder builder) {
        return closing(builder.schema(schema).build());
    }

    public final HikariDataSource pool(int size) {
        HikariDataSource pool = closing(new HikariDataSource());
        pool.setJdbcUrl(database.jdbcUrl());
        pool.setMaximumPoolSize(size);
        return pool;
    }

    public final WorkerBuilder worker() {
        return queue.worker().heartbeat(BEAT);
    }

    public final long enqueue(Task<?> task) {
        return queue.enqueue(task).id();
    }

    public final List<Long> enqueue(int count, Task<?> task) {
        return queue.enqueueAll(Collections.nCopies(count, task)).stream()
                .map(Enqueued::id)
                .toList();
    }

    public final TaskStatus status(long id) {
        return queue.find(id).orElseThrow();
    }

    public final List<TaskEvent.Type> history(long id) {
        return queue.history(id).stream().map(TaskEvent::type).toList();
    }

    public final long count(TaskState state) {
        return queue.tasks().inState(state).count();
    }

    public final TaskStatus awaitState(long id, TaskState state) {
        waitUntil(() -> status(id).state() == state);
        return status(id);
    }

    public final Connection transaction() throws SQLException {
        Connection connection = closing(database.dataSource().getConnection());
        connection.setAutoCommit(false);
        return connection;
    }

    /** Waits for heartbeats of the oldest worker, to show that something does not happen. */
    public final void awaitHeartbeats(int count) {
        for (int i = 0; i < count; i++) {
            Instant last = queue.workers().get(0).lastHeartbeat();
            waitUntil(() -> queue.workers().get(0).lastHeartbeat().isAfter(last));
        }
    }

    /** From the table and its indexes. A session reports what it has read when it ends. */
    public final long rowsRead(String table) {
        return sql.number("""
                SELECT seq_tup_read + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes WHERE relid = t.relid)
                FROM pg_stat_user_tables t WHERE relid = 'cordon.%s'::regclass
                """.formatted(table));
    }

    public static void waitUntil(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(40))
                .pollInterval(Duration.ofMillis(20))
                .pollInSameThread()
                .until(condition);
    }
}
