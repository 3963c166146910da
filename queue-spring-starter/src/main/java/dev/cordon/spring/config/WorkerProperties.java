package dev.cordon.spring.config;

import dev.cordon.WorkerBuilder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The properties under {@code cordon.worker}. One that is not set keeps the default of {@link WorkerBuilder}.
 *
 * @param enabled Whether this node runs handlers. Otherwise it only enqueues.
 * @param concurrency Tasks at once in each queue. By default the queues share half of the connection pool, with 1 to 8 each.
 * @param virtualThreads Whether handlers run on virtual threads. By default as spring.threads.virtual.enabled says.
 * @param maxHeldBytes Encoded size of the payloads held at once. A sixteenth of the heap by default.
 * @param drainTimeout How long running tasks get to finish when the application stops. 20s by default.
 * @param pollInterval The longest that an idle worker waits between two polls. 1s by default.
 * @param heartbeat How often the worker reports that it is alive. 1s by default.
 * @param lease How long a frozen or disconnected worker keeps its tasks. 30s by default.
 * @param isolationLimit How long the worker drains for a suspect. 10m by default.
 * @param url JDBC URL for the worker's own two connections, to bypass a pooler such as PgBouncer.
 * @param behindPooler Whether the worker's own connections go through a transaction pooler. By default as cordon.behind-pooler says, or detected with a url.
 * @param username User for the worker's own connections. By default that of the application's pool.
 * @param password Password for the worker's own connections. By default that of the application's pool.
 */
public record WorkerProperties(
        @DefaultValue("true") boolean enabled,
        @Nullable Integer concurrency,
        @Nullable Boolean virtualThreads,
        @Nullable DataSize maxHeldBytes,
        @Nullable Duration drainTimeout,
        @Nullable Duration pollInterval,
        @Nullable Duration heartbeat,
        @Nullable Duration lease,
        @Nullable Duration isolationLimit,
        @Nullable String url,
        @Nullable Boolean behindPooler,
        @Nullable String username,
        @Nullable String password) {

    public WorkerBuilder applyTo(WorkerBuilder builder) {
        return new PropertyOverrides<>("cordon.worker", builder)
                .with("virtual-threads", virtualThreads, WorkerBuilder::virtualThreads)
                .with("max-held-bytes", maxHeldBytes, (worker, size) -> worker.maxHeldBytes(size.toBytes()))
                .with("drain-timeout", drainTimeout, WorkerBuilder::drainTimeout)
                .with("poll-interval", pollInterval, WorkerBuilder::pollInterval)
                .with("heartbeat", heartbeat, WorkerBuilder::heartbeat)
                .with("lease", lease, WorkerBuilder::lease)
                .with("isolation-limit", isolationLimit, WorkerBuilder::isolationLimit)
                .value();
    }

    /** Leaves the credentials out. */
    @Override
    public String toString() {
        return "WorkerProperties[enabled=" + enabled + "]";
    }
}
