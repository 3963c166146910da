package dev.cordon.it.fault.support;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.cordon.testkit.EmbeddedDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The time of day that one server sees, set through libfaketime. The machine's own clock is never changed. */
public final class ServerClock {
    private static final String REQUIREMENT = "libfaketime. On Debian: apt-get install libfaketime";

    private final Path offsetFile;

    public ServerClock(EmbeddedDatabase server, Path logs) throws IOException, InterruptedException {
        offsetFile = Files.createDirectories(logs).resolve("clock-offset");
        setAhead(Duration.ZERO);
        new ServerLauncher(server)
                .restartUnder(
                        List.of(
                                "env",
                                "LD_PRELOAD=" + findLibrary(),
                                "FAKETIME_TIMESTAMP_FILE=" + offsetFile,
                                "FAKETIME_NO_CACHE=1", // All of the server's processes see a step at once.
                                "FAKETIME_DONT_FAKE_MONOTONIC=1",
                                "FAKETIME_DISABLE_SHM=1",
                                "NO_FAKE_STAT=1"),
                        System.getProperty("user.name").equals("root"),
                        REQUIREMENT,
                        logs);
    }

    /** Sets how far the server is ahead of the machine. */
    public void setAhead(Duration offset) throws IOException {
        Path next = offsetFile.resolveSibling("next-clock-offset");
        Files.writeString(next, String.format(Locale.ROOT, "%+d%n", offset.toSeconds()));
        Files.move(next, offsetFile, ATOMIC_MOVE);
    }

    private static Path findLibrary() {
        String architecture = System.getProperty("os.arch").replace("amd64", "x86_64");
        return Stream.of("/usr/lib/" + architecture + "-linux-gnu", "/usr/lib64", "/usr/lib", "/usr/local/lib")
                .map(directory -> Path.of(directory, "faketime", "libfaketime.so.1"))
                .filter(Files::exists)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("This drill needs " + REQUIREMENT));
    }
}
