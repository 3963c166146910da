package dev.cordon.benchmarks.harness;

import static java.util.Objects.requireNonNull;

import dev.cordon.Retention;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One library's producer process and worker processes. They stay warm from round to round; the schema is renewed. */
public final class AgentGroup implements AutoCloseable {
    private static final int PRODUCER_POOL = 8;
    private static final int WORKER_POOL = 24;

    private final Server server;
    private final AgentProcess producer;
    private final List<AgentProcess> workers;
    private @Nullable String schema;

    public AgentGroup(
            Server server, AgentLauncher launcher, LibraryId library, int workerCount, List<String> workerJvmOptions) {
        this.server = server;
        producer = launcher.launch(library, server.url(), List.of());
        workers = Stream.generate(() -> launcher.launch(library, server.url(), workerJvmOptions))
                .limit(workerCount)
                .toList();
    }

    public AgentProcess producer() {
        return producer;
    }

    public List<AgentProcess> workers() {
        return workers;
    }

    public AgentProcess worker() {
        return workers.get(0);
    }

    /** Moves to a newly installed, empty schema. */
    public void renew() {
        renew(Retention.defaults().maxAge());
    }

    /** Like {@link #renew()}, with Cordon keeping history for this long. */
    public void renew(Duration retention) {
        if (schema != null) {
            producer.call("close");
            workers.forEach(worker -> worker.call("close"));
            server.drop(schema);
        }
        schema = server.newSchema();
        producer.call("open", schema, PRODUCER_POOL, retention.toMillis());
        for (AgentProcess worker : workers) {
            worker.call("open", schema, WORKER_POOL, retention.toMillis());
        }
    }

    /** Enqueues empty tasks, then vacuums, analyzes and checkpoints, so that every measurement starts alike. */
    public void preload(int tasks) {
        producer.call("load", tasks);
        server.vacuumAndCheckpoint(schema());
    }

    /** The same, with the tasks spread over this many flow keys. */
    public void preloadKeyed(int tasks, int keys) {
        producer.call("load-keyed", tasks, keys, 0);
        server.vacuumAndCheckpoint(schema());
    }

    /** The same, with each task of one of this many kinds, at random. */
    public void preloadKinds(int tasks, int kinds) {
        producer.call("load-kinds", tasks, kinds);
        server.vacuumAndCheckpoint(schema());
    }

    /** The bytes of the schema's tables and indexes. */
    public long size() {
        return server.size(schema());
    }

    @Override
    public void close() {
        producer.close();
        workers.forEach(AgentProcess::close);
        if (schema != null) {
            server.drop(schema);
        }
    }

    private String schema() {
        return requireNonNull(schema, "Call renew() first.");
    }
}
