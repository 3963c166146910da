package dev.cordon.it.fault.support;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.time.Duration;

/** The {@code pgbouncer} on the path, in transaction mode, on loopback, in front of an embedded server. */
public final class PgBouncer implements AutoCloseable {
    public static final int SESSIONS = 10;

    private static final String SETTINGS = """
            [databases]
            postgres = host=127.0.0.1 port=%s user=postgres
            [pgbouncer]
            listen_addr = 127.0.0.1
            listen_port = %s
            unix_socket_dir =
            auth_type = any
            pool_mode = transaction
            default_pool_size = %s
            server_round_robin = 1
            ignore_startup_parameters = extra_float_digits
            """;

    private final ProcessBuilder command;
    private final Thread closeAtExit = new Thread(this::kill);
    private final int port;
    private volatile Process process;

    public PgBouncer(String serverUrl, Path directory) throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        int serverPort = URI.create(serverUrl.substring("jdbc:".length())).getPort();
        // It refuses to run as root.
        String user = System.getProperty("user.name").equals("root") ? "user = nobody\n" : "";
        Path settings = Files.createDirectories(directory).resolve("pgbouncer.ini");
        Files.writeString(settings, SETTINGS.formatted(serverPort, port, SESSIONS) + user);
        command = new ProcessBuilder("pgbouncer", settings.toString())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        directory.resolve("pgbouncer.log").toFile()));
        start();
        Runtime.getRuntime().addShutdownHook(closeAtExit);
    }

    /** With none of the settings that applications usually need behind a pooler. */
    public String jdbcUrl() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=postgres";
    }

    public void start() {
        try {
            process = command.start();
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "This drill needs pgbouncer on the path. On Debian: apt-get install pgbouncer", e);
        }
        await("PgBouncer listens")
                .atMost(Duration.ofSeconds(30))
                .ignoreExceptions()
                .untilAsserted(() -> DriverManager.getConnection(jdbcUrl()).close());
    }

    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
        Runtime.getRuntime().removeShutdownHook(closeAtExit);
    }
}
