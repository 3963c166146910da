package dev.cordon.console.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.cordon.Batch;
import dev.cordon.KeyOrder;
import dev.cordon.PermanentFailure;
import dev.cordon.Schedule;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.console.cli.output.Terminal;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.testkit.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Checks the names of the JSON fields. Scripts rely on them, and most come from the library's records, where a rename
 * would go unnoticed.
 */
@Timeout(120)
class JsonFieldsTest {
    private static final TaskKind<String> KILL = TaskKind.of("kill", String.class);
    private static final TaskKind<String> BOOK =
            TaskKind.of("book", String.class).order(KeyOrder.STRICT);

    private final TestDatabase database = TestDatabase.shared();
    private final String schema = database.newSchema();
    private final Map<String, Set<String>> fields = new HashMap<>();

    @Test
    void everyReleasedFieldIsStillPrinted() throws Exception {
        try (WorkQueue queue =
                PostgresQueue.builder(database.jdbcUrl()).schema(schema).build()) {
            long killer = queue.enqueue(KILL.task("a")).id();
            queue.enqueueBatch(
                    Batch.named("payments"),
                    Collections.nCopies(2, BOOK.task("a").flowKey("key")));
            queue.schedule(
                    "digest",
                    Schedule.every(Duration.ofDays(1)),
                    TaskKind.of("digest", String.class).task("a"));
            queue.worker()
                    .handle(BOOK, (entry, run) -> {
                        throw new PermanentFailure("No such account");
                    })
                    .runUntilIdle();
            queue.worker()
                    .heartbeat(Duration.ofMillis(100))
                    .handle(KILL, (text, run) -> {
                        throw new OutOfMemoryError("Java heap space");
                    })
                    .start();
            await().atMost(Duration.ofSeconds(90))
                    .until(() -> queue.find(killer).orElseThrow().state() == TaskState.QUARANTINED
                            && !queue.workers().isEmpty());

            for (String command : List.of(
                    "doctor",
                    "status",
                    "tasks",
                    "task " + killer,
                    "deaths",
                    "workers",
                    "schedules",
                    "batches",
                    "release " + killer + " --dry-run",
                    "pause queue other",
                    "enqueue other {}",
                    "migrate --sql")) {
                collect(command.split(" ", -1)[0], json(command));
            }
        }
        // Each line is the path of an object, and then its fields.
        try (InputStream released = getClass().getResourceAsStream("json-fields.txt")) {
            assertThat(new String(released.readAllBytes(), UTF_8).lines())
                    .isNotEmpty()
                    .allSatisfy(line -> {
                        List<String> names = List.of(line.split(" ", -1));
                        assertThat(fields.get(names.get(0)))
                                .as(names.get(0))
                                .containsAll(names.subList(1, names.size()));
                    });
        }
    }

    private void collect(String path, JsonNode node) {
        if (node.isArray()) {
            node.forEach(element -> collect(path + "[]", element));
        }
        node.properties().forEach(field -> {
            fields.computeIfAbsent(path, unused -> new TreeSet<>()).add(field.getKey());
            collect(path + "." + field.getKey(), field.getValue());
        });
    }

    private JsonNode json(String command) throws IOException {
        StringWriter out = new StringWriter();
        CommandRunner.run(
                new Terminal(
                        InputStream.nullInputStream(),
                        new PrintWriter(out),
                        new PrintWriter(System.err, true, UTF_8),
                        false),
                Map.of("CORDON_URL", database.jdbcUrl(), "CORDON_SCHEMA", schema),
                (command + " --json").split(" ", -1));
        return new ObjectMapper().readTree(out.toString());
    }
}
