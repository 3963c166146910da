package dev.cordon.it.fault.support;

import dev.cordon.testkit.EmbeddedDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.Jdbi;

/** Starts an embedded server again under another command. Closing the server still ends it. */
final class ServerLauncher {
    final Path data;

    private final EmbeddedDatabase server;

    ServerLauncher(EmbeddedDatabase server) {
        this.server = server;
        String directory = Jdbi.create(server.jdbcUrl())
                .withHandle(handle -> handle.createQuery("SHOW data_directory")
                        .mapTo(String.class)
                        .one());
        this.data = Path.of(directory);
    }

    /**
     * @param wrapper a command that runs its further arguments
     * @param asRoot whether the wrapper runs them as root, whom PostgreSQL refuses
     * @param requirement what the drill needs, for the message if the start fails
     */
    void restartUnder(List<String> wrapper, boolean asRoot, String requirement, Path logs)
            throws IOException, InterruptedException {
        String commandLine = Files.readString(data.resolve("postmaster.opts"));
        Path pgCtl =
                Path.of(commandLine.substring(0, commandLine.indexOf(" \""))).resolveSibling("pg_ctl");
        Path output = Files.createDirectories(logs).resolve("pg_ctl.log");
        List<String> command = new ArrayList<>(wrapper);
        if (asRoot) {
            command.addAll(List.of("unshare", "--user"));
        }
        command.addAll(List.of(pgCtl.toString(), "start", "--wait", "--timeout", "60", "--pgdata", data.toString()));
        command.addAll(List.of("--log", logs.resolve("server.log").toString()));
        server.stop();
        ProcessBuilder start =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
        start.environment().put("LC_ALL", "C");
        try {
            if (start.start().waitFor() != 0) {
                throw new IOException(Files.readString(output).strip());
            }
        } catch (IOException e) {
            throw new IllegalStateException(
                    "PostgreSQL did not start: %s%nThis drill needs %s".formatted(e.getMessage(), requirement), e);
        }
    }

    /** The data directory as the server sees it, with any file system that only the server has mounted. */
    Path dataOfServer() throws IOException {
        return Path.of(
                "/proc", Files.readAllLines(data.resolve("postmaster.pid")).get(0), "cwd");
    }
}
