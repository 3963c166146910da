package dev.cordon.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.io.InputStream;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The temporary directory through which a fork and its JVM exchange files. The handler keeps standard output. */
record ForkFiles(Path directory) implements AutoCloseable {
    private static final int OUTPUT_KEPT = 64 * 1024;

    static ForkFiles create() throws IOException {
        return new ForkFiles(Files.createTempDirectory("cordon-fork-"));
    }

    void send(ForkedJvm.Job<?> job, byte[] payload) throws IOException {
        try (var out = new ObjectOutputStream(Files.newOutputStream(directory.resolve("job")))) {
            out.writeObject(job);
        } catch (NotSerializableException e) {
            throw new IllegalArgumentException(
                    ("The handler or codec captures a %s, which cannot be sent to another JVM. Create what it needs "
                                    + "inside the lambda, and copy the test's fields to local variables.")
                            .formatted(e.getMessage()),
                    e);
        }
        Files.write(directory.resolve("payload"), payload);
    }

    ForkedJvm.Job<?> job() throws IOException, ClassNotFoundException {
        try (var in = new ObjectInputStream(Files.newInputStream(directory.resolve("job")))) {
            return (ForkedJvm.Job<?>) in.readObject();
        }
    }

    byte[] payload() throws IOException {
        return Files.readAllBytes(directory.resolve("payload"));
    }

    void markStarted() throws IOException {
        Files.createFile(directory.resolve("started"));
    }

    boolean hasStarted() {
        return Files.exists(directory.resolve("started"));
    }

    /** The report appears whole or not at all, since the JVM may die while it writes. */
    void send(ForkedJvm.Report report) throws IOException {
        Path draft =
                Files.write(directory.resolve("draft"), List.of(report.outcome().name(), report.detail()));
        Files.move(draft, directory.resolve("report"), ATOMIC_MOVE);
    }

    Optional<ForkedJvm.Report> report() throws IOException {
        Path report = directory.resolve("report");
        if (!Files.exists(report)) {
            return Optional.empty();
        }
        List<String> lines = Files.readAllLines(report);
        return Optional.of(new ForkedJvm.Report(ForkResult.Outcome.valueOf(lines.get(0)), lines.get(1)));
    }

    Path log() {
        return directory.resolve("log");
    }

    String output() throws IOException {
        try (InputStream in = Files.newInputStream(log())) {
            in.skipNBytes(Math.max(0, Files.size(log()) - OUTPUT_KEPT));
            return new String(in.readNBytes(OUTPUT_KEPT), UTF_8);
        }
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
        }
        Files.delete(directory);
    }
}
