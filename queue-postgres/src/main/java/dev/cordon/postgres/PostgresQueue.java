package dev.cordon.postgres;

import dev.cordon.JacksonCodec;
import dev.cordon.PayloadCodec;
import dev.cordon.QueueListener;
import dev.cordon.StoreException;
import dev.cordon.WorkQueue;
import dev.cordon.client.StoreQueue;
import dev.cordon.monitor.CompositeMonitor;
import dev.cordon.monitor.ListenerThread;
import dev.cordon.postgres.connection.ConnectionSources;
import dev.cordon.postgres.jdbc.SchemaName;
import dev.cordon.postgres.schema.SchemaScript;
import dev.cordon.postgres.store.PostgresStore;
import dev.cordon.spi.Monitor;
import dev.cordon.spi.TaskStore;
import dev.cordon.worker.ThreadDriver;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Makes a {@link WorkQueue} on PostgreSQL 14 or later. It needs no extension and no superuser. */
public final class PostgresQueue {
    private PostgresQueue() {}

    /**
     * On the application's own connections. Closing the queue leaves the data source open. Each worker keeps two
     * connections while it runs. They are opened outside a HikariCP, Agroal, DBCP, c3p0 or Tomcat pool, with its settings, and
     * taken from any other data source.
     *
     * <p>If the data source hands out the connection of the caller's transaction, enqueues and changes to
     * tasks, schedules and batches join that transaction. Cordon never commits or rolls it back.
     */
    public static Builder builder(DataSource dataSource) {
        Objects.requireNonNull(dataSource, "dataSource");
        return new Builder(behindPooler -> ConnectionSources.of(dataSource, behindPooler));
    }

    /**
     * On a pool of its own, from any URL that {@link java.sql.DriverManager} accepts, such as {@code
     * jdbc:postgresql://localhost/app?user=app&password=secret}.
     */
    public static Builder builder(String jdbcUrl) {
        Objects.requireNonNull(jdbcUrl, "jdbcUrl");
        return new Builder(behindPooler -> ConnectionSources.at(jdbcUrl, behindPooler));
    }

    /**
     * The SQL that installs Cordon in the given schema, to be run in one transaction by someone with DDL rights. It differs
     * from release to release, so a migration should use {@link #upgradeSql(String, int, int)} or {@link CordonMigration}.
     */
    public static String installSql(String schema) {
        return upgradeSql(schema, 0);
    }

    /** Like {@link #upgradeSql(String, int, int)}, up to the version that this release needs. */
    public static String upgradeSql(String schema, int from) {
        return SchemaScript.toLatest(new SchemaName(schema), from).sql();
    }

    /**
     * The SQL that takes the schema from one version to another, to be run in one transaction by someone with DDL rights.
     * It fails on a schema that is not at version {@code from}. Version 0 is a schema that is not installed.
     *
     * @throws IllegalArgumentException if this release lacks one of the versions, or {@code to} is less than {@code from}
     */
    public static String upgradeSql(String schema, int from, int to) {
        return new SchemaScript(new SchemaName(schema), from, to).sql();
    }

    /** The settings of a queue. */
    public static final class Builder {
        private final Function<@Nullable Boolean, ConnectionSources> sources;
        private final List<Monitor> monitors = new ArrayList<>();
        private SchemaName schema = SchemaName.DEFAULT;
        private PayloadCodec codec = new JacksonCodec();
        private @Nullable DataSource workerConnections;
        private @Nullable Boolean behindPooler;
        private @Nullable Boolean workersBehindPooler;
        private boolean migrate = true;
        private boolean notifications = true;

        private Builder(Function<@Nullable Boolean, ConnectionSources> sources) {
            this.sources = sources;
        }

        /** The schema for all of Cordon's tables, {@code cordon} by default. Queues in different schemas share nothing. */
        public Builder schema(String schema) {
            this.schema = new SchemaName(schema);
            return this;
        }

        public Builder codec(PayloadCodec codec) {
            this.codec = Objects.requireNonNull(codec, "codec");
            return this;
        }

        /**
         * Where workers get the two connections that each keeps. An unpooled source that bypasses any pooler is best: a
         * death is then noticed in seconds, and a worker that reconnects never waits behind handlers.
         */
        public Builder workerConnections(DataSource dataSource) {
            this.workerConnections = Objects.requireNonNull(dataSource, "dataSource");
            return this;
        }

        /**
         * Says whether the connections go through a transaction pooler, instead of letting Cordon detect it. Behind one,
         * Cordon uses no session state and no named statements. Detection misses a pooler that reports the server's real
         * process id, and mistakes a proxy that reports another id for a pooler.
         *
         * <p>It applies to workers too, unless they have {@link #workerConnections} or {@link #workersBehindPooler}.
         */
        public Builder behindPooler(boolean behind) {
            this.behindPooler = behind;
            return this;
        }

        /** Like {@link #behindPooler}, for the connections that workers keep. */
        public Builder workersBehindPooler(boolean behind) {
            this.workersBehindPooler = behind;
            return this;
        }

        /** Whether to install or upgrade the schema, as by default, or only to check it. */
        public Builder migrate(boolean enabled) {
            this.migrate = enabled;
            return this;
        }

        /**
         * Whether {@code LISTEN} and {@code NOTIFY} wake idle workers, as by default. Without them workers poll. Turn
         * them off to enqueue in two-phase (XA) transactions, which PostgreSQL does not let notify.
         */
        public Builder notifications(boolean enabled) {
            this.notifications = enabled;
            return this;
        }

        /**
         * Adds a monitor, such as {@code new MicrometerMetrics(meterRegistry)} or {@code new MicrometerTracing(observationRegistry)}.
         */
        public Builder monitor(Monitor monitor) {
            monitors.add(Objects.requireNonNull(monitor, "monitor"));
            return this;
        }

        /**
         * Adds a listener for deaths, quarantines and final failures. It is called on a thread of its own, where it may block
         * or throw. If it falls 10,000 events behind, it misses some.
         */
        public Builder listener(QueueListener listener) {
            return monitor(new ListenerThread(Objects.requireNonNull(listener, "listener")));
        }

        /**
         * Connects, and brings the schema up to date or checks it.
         *
         * @throws StoreException if the database cannot be reached or used
         */
        public WorkQueue build() {
            TaskStore store = PostgresStore.open(
                    sources.apply(behindPooler),
                    workerConnections,
                    workersBehindPooler,
                    schema,
                    migrate,
                    notifications);
            Monitor monitor = CompositeMonitor.of(monitors);
            WorkQueue queue = new StoreQueue(store, codec, new ThreadDriver(store), monitor);
            monitor.opened(queue);
            return queue;
        }
    }
}
