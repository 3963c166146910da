package dev.cordon.benchmarks.harness;

import static java.util.Objects.requireNonNull;

import dev.cordon.benchmarks.report.Sample;
import dev.cordon.testkit.EmbeddedDatabase;
import dev.cordon.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/** The one PostgreSQL that every library runs on. Its commits are durable. */
public final class Server implements AutoCloseable {
    private static final Duration RELAY_DELAY = Duration.ofMillis(2);
    private static final int TIMED_ROUND_TRIPS = 200;

    private final TestDatabase database;
    private final Relay relay;
    private @Nullable Connection connection;

    private Server(TestDatabase database) {
        this.database = database;
        Properties address = requireNonNull(Driver.parseURL(database.jdbcUrl(), null));
        relay = new Relay(
                firstOf(address.getProperty("PGHOST")),
                Integer.parseInt(firstOf(address.getProperty("PGPORT"))),
                RELAY_DELAY);
    }

    /** The server at the URL, or else a new embedded one. */
    public static Server open(Optional<String> url) {
        Server server = new Server(url.map(TestDatabase::at).orElseGet(TestDatabase::embedded));
        try {
            if (server.database instanceof EmbeddedDatabase embedded) {
                server.configure(embedded);
            }
            server.requireDurableCommits();
            return server;
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    /** Its version, and the settings that matter most. */
    public String describe() {
        StringBuilder text = new StringBuilder("PostgreSQL " + query("SHOW server_version"));
        for (String setting : List.of("fsync", "synchronous_commit", "shared_buffers", "max_wal_size")) {
            text.append(", ").append(setting).append('=').append(query("SHOW " + setting));
        }
        return text.toString();
    }

    /** How many bytes of WAL the server has ever written. */
    public long walBytes() {
        return Long.parseLong(query("SELECT pg_current_wal_insert_lsn() - '0/0'"));
    }

    /** The median time of an empty query. */
    public double roundTripSeconds(boolean relayed) throws SQLException {
        double[] times = new double[TIMED_ROUND_TRIPS];
        try (Connection timed = DriverManager.getConnection(relayed ? relayedUrl() : url());
                PreparedStatement statement = timed.prepareStatement("SELECT")) {
            for (int i = 0; i < times.length; i++) {
                Stopwatch clock = new Stopwatch();
                statement.execute();
                times[i] = clock.seconds();
            }
        }
        return Sample.of(times).median();
    }

    /** Takes a snapshot, which keeps every later row version from being cleaned up until the result is closed. */
    public Connection holdSnapshot() throws SQLException {
        Connection holder = database.dataSource().getConnection();
        try (Statement statement = holder.createStatement()) {
            holder.setAutoCommit(false);
            holder.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            statement.execute("SELECT count(*) FROM pg_class");
        }
        return holder;
    }

    /** The top-level statements that others have run in this database, and the time that it took to execute them. */
    public record Usage(double statements, double millis) {}

    /** Reads the usage so far, if pg_stat_statements is loaded. */
    public Optional<Supplier<Usage>> usageCounter() {
        if (!query("SHOW shared_preload_libraries").contains("pg_stat_statements")) {
            return Optional.empty();
        }
        // In a schema of this run, so that it goes with it.
        execute("CREATE SCHEMA %1$s; CREATE EXTENSION IF NOT EXISTS pg_stat_statements SCHEMA %1$s"
                .formatted(newSchema()));
        String sql = """
                SELECT coalesce(sum(calls), 0) || ' ' || coalesce(sum(total_exec_time), 0) FROM %s.pg_stat_statements
                WHERE toplevel AND query NOT LIKE '%%pg_stat_statements%%'
                  AND dbid = (SELECT oid FROM pg_database WHERE datname = current_database())
                """.formatted(query(
                "SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'pg_stat_statements'"));
        return Optional.of(() -> {
            String[] sums = query(sql).split(" ", -1);
            return new Usage(Double.parseDouble(sums[0]), Double.parseDouble(sums[1]));
        });
    }

    String url() {
        return database.jdbcUrl();
    }

    /** The same server, through a relay that adds 2 ms to each round trip. */
    String relayedUrl() {
        return url().replaceFirst("//[^/]*/", "//127.0.0.1:" + relay.port() + "/");
    }

    String newSchema() {
        return database.newSchema();
    }

    void drop(String schema) {
        execute("DROP SCHEMA IF EXISTS " + schema + " CASCADE");
    }

    void vacuumAndCheckpoint(String schema) {
        execute("VACUUM ANALYZE " + overTables("string_agg(oid::regclass::text, ', ')", schema));
        execute("CHECKPOINT");
    }

    long size(String schema) {
        return Long.parseLong(overTables("sum(pg_total_relation_size(oid))", schema));
    }

    @Override
    public void close() {
        try (database;
                relay) {
            disconnect();
        }
    }

    private void configure(EmbeddedDatabase embedded) {
        execute("ALTER SYSTEM SET fsync = on");
        execute("ALTER SYSTEM SET shared_buffers = '1GB'");
        execute("ALTER SYSTEM SET max_wal_size = '8GB'");
        if (query("SELECT count(*) FROM pg_available_extensions WHERE name = 'pg_stat_statements'")
                .equals("1")) {
            execute("ALTER SYSTEM SET shared_preload_libraries = 'pg_stat_statements'");
        }
        disconnect();
        embedded.stop();
        embedded.start();
    }

    private void requireDurableCommits() {
        for (String setting : List.of("fsync", "synchronous_commit")) {
            String value = query("SHOW " + setting);
            if (!value.equals("on")) {
                throw new IllegalStateException(
                        "The server's %s is %s, and the figures are for durable commits. Set it to on."
                                .formatted(setting, value));
            }
        }
    }

    private String overTables(String aggregate, String schema) {
        return query("SELECT %s FROM pg_class WHERE relkind = 'r' AND relnamespace = '%s'::regnamespace"
                .formatted(aggregate, schema));
    }

    private String query(String sql) {
        try (Statement statement = connection().createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            row.next();
            return row.getString(1);
        } catch (SQLException e) {
            throw failed(sql, e);
        }
    }

    private void execute(String sql) {
        try (Statement statement = connection().createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw failed(sql, e);
        }
    }

    private Connection connection() throws SQLException {
        if (connection == null) {
            connection = database.dataSource().getConnection();
        }
        return connection;
    }

    private void disconnect() {
        try (Connection closing = connection) {
            connection = null;
        } catch (SQLException e) {
            throw failed("disconnect", e);
        }
    }

    /** A URL may name several servers. */
    private static String firstOf(String list) {
        return list.split(",", -1)[0];
    }

    private static IllegalStateException failed(String what, SQLException cause) {
        return new IllegalStateException("\"%s\" failed: %s".formatted(what, cause.getMessage()), cause);
    }
}
