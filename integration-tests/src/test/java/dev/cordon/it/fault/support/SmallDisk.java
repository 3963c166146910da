package dev.cordon.it.fault.support;

import dev.cordon.testkit.EmbeddedDatabase;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A small tmpfs under all of a server's tables and indexes. It exists only in the server's mount namespace, and goes with
 * the server. The write-ahead log is not on it: PostgreSQL stops when that has no room, and {@code CrashDrill} covers stops.
 */
public final class SmallDisk {
    private static final long BYTES = 64 << 20;

    /** The working directory stays on the old file system, so its files can be copied to the new one. */
    private static final String MOUNT = """
            cd "$1" && mount -t tmpfs -o "size=$2,mode=700" tmpfs "$1" && cp -R . "$1" && cd / && shift 2 && exec "$@"
            """;

    private final Path filler;

    public SmallDisk(EmbeddedDatabase server, Path logs) throws IOException, InterruptedException {
        ServerLauncher launcher = new ServerLauncher(server);
        String tables = launcher.data.resolve("base").toString();
        launcher.restartUnder(
                List.of(
                        "unshare",
                        "--user",
                        "--map-root-user",
                        "--mount",
                        "sh",
                        "-c",
                        MOUNT,
                        "sh",
                        tables,
                        Long.toString(BYTES)),
                true,
                "unshare and mount on the path, and the right to mount a tmpfs in a user namespace. "
                        + "To check that: unshare --user --map-root-user --mount true",
                logs);
        Path mounted = launcher.dataOfServer().resolve("base");
        if (mounted.toFile().getTotalSpace() != BYTES) {
            throw new IllegalStateException(
                    "This drill cannot reach the server's tmpfs at " + mounted + ", and fills no other disk.");
        }
        filler = mounted.resolve("filler");
    }

    /** Takes all the room that is left. */
    public void fill() throws IOException {
        byte[] page = new byte[4096];
        try (OutputStream file = Files.newOutputStream(filler)) {
            for (long written = 0; written < BYTES; written += page.length) {
                file.write(page);
            }
        } catch (IOException e) {
            if (filler.toFile().getUsableSpace() > 0) {
                throw e;
            }
        }
    }

    public void free() throws IOException {
        Files.delete(filler);
    }
}
