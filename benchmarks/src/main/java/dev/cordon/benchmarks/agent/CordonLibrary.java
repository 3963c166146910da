package dev.cordon.benchmarks.agent;

import dev.cordon.Retention;
import dev.cordon.TaskKind;
import dev.cordon.WorkQueue;
import dev.cordon.WorkerBuilder;
import dev.cordon.postgres.PostgresQueue;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Cordon, with nothing set but its concurrency. */
final class CordonLibrary implements LibraryAdapter {
    private static final int CONCURRENCY = 24;
    private static final TaskKind<Payload> UNHANDLED = TaskKind.of("unhandled", Payload.class);

    private final String url;
    private final WorkQueue queue;
    private final TaskKind<Payload> kind;
    private final SchemaPool observer;

    CordonLibrary(String url, String schema, Retention retention) throws SQLException {
        this.url = url;
        queue = PostgresQueue.builder(url).schema(schema).build();
        kind = TaskKind.of("task", Payload.class).retention(retention);
        observer = new SchemaPool(url, schema, 1);
    }

    @Override
    public void enqueue(Payload payload) {
        queue.enqueue(kind.task(payload));
    }

    @Override
    public void enqueueAll(List<Payload> payloads) {
        queue.enqueueAll(payloads.stream().map(kind::task).toList());
    }

    void enqueueDelayed(List<Payload> payloads) {
        queue.enqueueAll(payloads.stream()
                .map(payload -> kind.task(payload).delayedBy(Duration.ofDays(1)))
                .toList());
    }

    void enqueueUnhandled(List<Payload> payloads) {
        queue.enqueueAll(payloads.stream().map(UNHANDLED::task).toList());
    }

    /** Spreads the payloads over this many keys. A different number of keys gives different keys. */
    Consumer<List<Payload>> keyed(int keys) {
        AtomicLong enqueued = new AtomicLong();
        return payloads -> queue.enqueueAll(payloads.stream()
                .map(payload -> kind.task(payload).flowKey(enqueued.getAndIncrement() % keys + "-of-" + keys))
                .toList());
    }

    Consumer<List<Payload>> ofRandomKinds(List<TaskKind<Payload>> kinds) {
        Random random = new Random(1);
        return payloads -> queue.enqueueAll(payloads.stream()
                .map(payload -> kinds.get(random.nextInt(kinds.size())).task(payload))
                .toList());
    }

    Consumer<List<Payload>> withUniqueKeys() {
        AtomicLong enqueued = new AtomicLong();
        return payloads -> queue.enqueueAll(payloads.stream()
                .map(payload -> kind.task(payload).uniqueBy("key-" + enqueued.incrementAndGet()))
                .toList());
    }

    /** In microseconds. */
    long timeOverview() {
        long began = Payload.micros();
        queue.overview();
        return Payload.micros() - began;
    }

    Runnable startLimited(CountingHandler handler) {
        return start(handler, List.of(kind.maxRunningPerKey(2)));
    }

    /** Enqueues a stamped task in an open transaction. The result commits it, and gives its age then in microseconds. */
    Callable<Long> enqueueUncommitted() throws SQLException {
        Connection connection = DriverManager.getConnection(url);
        connection.setAutoCommit(false);
        Payload payload = Payload.stamped();
        queue.within(connection).enqueue(kind.task(payload));
        return () -> {
            try (connection) {
                long age = Payload.micros() - payload.sentAt();
                connection.commit();
                return age;
            }
        };
    }

    @Override
    public Runnable start(CountingHandler handler) {
        return start(handler, List.of(kind));
    }

    Runnable start(CountingHandler handler, List<TaskKind<Payload>> kinds) {
        WorkerBuilder worker = queue.worker().concurrency(CONCURRENCY);
        for (TaskKind<Payload> handled : kinds) {
            worker = worker.handle(handled, (payload, run) -> handler.handle(payload));
        }
        return worker.start()::close;
    }

    /** Through the view, which can stop at the first row that it finds. A list would first put them in order. */
    @Override
    public boolean hasUnfinished() throws SQLException {
        return observer.finds("SELECT FROM tasks WHERE state IN ('ready', 'running', 'delayed') LIMIT 1");
    }

    @Override
    public void close() {
        queue.close();
        observer.close();
    }
}
