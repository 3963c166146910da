package dev.cordon.console.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.WorkQueue;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code cordon enqueue} in a JVM with a heap of 256 MiB. */
@Timeout(300)
class LargeEnqueueTest {
    private static final String MEGABYTE = '"' + "x".repeat(1_000_000) + '"';

    private final TestDatabase database = TestDatabase.shared();
    private final String schema = database.newSchema();
    private final WorkQueue queue =
            PostgresQueue.builder(database.jdbcUrl()).schema(schema).build();

    @TempDir
    Path folder;

    @AfterEach
    void close() {
        queue.close();
    }

    @Test
    void aHundredLargePayloadsAreEnqueued() throws Exception {
        assertThat(enqueue(MEGABYTE, 100, 0)).contains("Enqueued 100 tasks");
        assertThat(queue.tasks().list(200)).hasSize(100).allMatch(task -> task.payloadBytes() == MEGABYTE.length());
    }

    @Test
    void inputPastEitherLimitIsRefused() throws Exception {
        assertThat(enqueue(MEGABYTE, 300, 2)).contains("Line 269 is past the limit");
        assertThat(enqueue("{}", 1_000_001, 2)).contains("Line 1000001 is past the limit");
        assertThat(queue.tasks().count()).isZero();
    }

    @Test
    void aFailureAfterSomePayloadsWereSentLeavesNone() throws Exception {
        try (Connection connection = database.dataSource().getConnection();
                Statement sql = connection.createStatement()) {
            sql.execute("ALTER TABLE %s.task ADD CHECK (id < 9)".formatted(schema));
        }

        assertThat(enqueue(MEGABYTE, 12, 2)).contains("nothing was enqueued");
        assertThat(queue.tasks().count()).isZero();
    }

    private String enqueue(String payload, int times, int status) throws Exception {
        Path input = Files.write(folder.resolve("input"), Collections.nCopies(times, payload));
        Path output = folder.resolve("output");
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-Djava.io.tmpdir=" + folder,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "enqueue",
                        "report")
                .redirectInput(input.toFile())
                .redirectOutput(output.toFile())
                .redirectErrorStream(true);
        builder.environment().putAll(Map.of("CORDON_URL", database.jdbcUrl(), "CORDON_SCHEMA", schema));
        Process process = builder.start();
        try {
            assertThat(process.waitFor()).as(Files.readString(output)).isEqualTo(status);
        } finally {
            process.destroyForcibly();
        }
        assertThat(folder).isDirectoryNotContaining("glob:**cordon-enqueue*");
        return Files.readString(output);
    }
}
