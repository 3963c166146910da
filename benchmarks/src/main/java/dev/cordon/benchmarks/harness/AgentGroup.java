package dev.cordon.benchmarks.harness;

import static java.util.Objects.requireNonNull;

import dev.cordon.Retention;
import dev.cordon.benchmarks.agent.Setup;
import dev.cordon.benchmarks.agent.Work;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One library's producer process and worker processes. They stay warm from round to round; the schema is renewed. */
public final class AgentGroup implements AutoCloseable {
    private static final int PRODUCER_POOL = 8;
    private static final int WORKER_POOL = 24;
    private static final int SEED_TASKS = 1000;

    private final Server server;
    private final AgentProcess producer;
    private final List<AgentProcess> workers;
    private @Nullable String schema;

    public AgentGroup(
            Server server, AgentLauncher launcher, LibraryId library, int workerCount, List<String> workerJvmOptions) {
        this.server = server;
        producer = launcher.launch(library, server, List.of());
        workers = Stream.generate(() -> launcher.launch(library, server, workerJvmOptions))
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
        renew(retention, false, false);
    }

    /**
     * Gives the agents a new, empty schema.
     *
     * @param relayed whether the workers connect through the relay; the producer never does
     * @param ownPool whether Cordon is built on a URL, instead of on the application's pool
     */
    public void renew(Duration retention, boolean relayed, boolean ownPool) {
        release();
        schema = server.newSchema();
        producer.call("open", new Setup(schema, PRODUCER_POOL, retention.toMillis(), false, ownPool));
        for (AgentProcess worker : workers) {
            worker.call("open", new Setup(schema, WORKER_POOL, retention.toMillis(), relayed, ownPool));
        }
    }

    /** Disconnects, and drops the schema. The processes go on. */
    public void release() {
        if (schema != null) {
            producer.call("close");
            workers.forEach(worker -> worker.call("close"));
            server.drop(schema);
            schema = null;
        }
    }

    /** Enqueues tasks, then vacuums, analyzes and checkpoints, so that every measurement starts alike. */
    public void preload(int tasks, Work work) {
        producer.call("load", work, tasks);
        vacuumAndCheckpoint();
    }

    /** The same, with plain tasks. */
    public void preload(int tasks) {
        preload(tasks, Work.PLAIN);
    }

    /** Preloads a few tasks, since an analyzed empty table would give some libraries plans that are bad once it has rows. */
    public void seed() {
        preload(SEED_TASKS);
    }

    public void vacuumAndCheckpoint() {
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
