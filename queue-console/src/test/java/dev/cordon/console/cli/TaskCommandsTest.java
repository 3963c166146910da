package dev.cordon.console.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.cordon.RawPayload;
import dev.cordon.Signal;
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
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Shows tasks and sends signals from the command line, on PostgreSQL. */
@Timeout(120)
class TaskCommandsTest {
    private static final TaskKind<String> ORDER = TaskKind.of("order", String.class);
    private static final Signal<RawPayload> GO = Signal.of("go", RawPayload.class);

    private final TestDatabase database = TestDatabase.shared();
    private final String schema = database.newSchema();
    private final WorkQueue queue =
            PostgresQueue.builder(database.jdbcUrl()).schema(schema).build();

    @AfterEach
    void close() {
        queue.close();
    }

    @Test
    void aTaskShowsWhyItWaitsItsStepsChildrenAndResult() throws IOException {
        queue.worker()
                .handle(ORDER.returning(String.class), (text, run) -> {
                    run.step("reserve", Integer.class, () -> 42);
                    run.start("parts", List.of(TaskKind.of("part", String.class).task("a")));
                    return run.await(GO, Duration.ofDays(1)).orElseThrow().text();
                })
                .start();
        long task = queue.enqueue(ORDER.task("boots")).id();
        String id = Long.toString(task);
        await().atMost(Duration.ofSeconds(60))
                .until(() -> queue.find(task).orElseThrow().waitingFor().isPresent());

        assertThat(cordon(0, "task", id))
                .contains("Why it waits", "for signal \"go\". Ends in", "reserve: Took", "--parent " + id);
        JsonNode json = new ObjectMapper().readTree(cordon(0, "task", id, "--json"));
        assertThat(Stream.of("/whyWaiting/0/type", "/steps/2/state", "/children/ready"))
                .map(path -> json.at(path).asText())
                .containsExactly("signal", "waiting", "1");
        assertThat(cordon(0, "task", id, "--step", "reserve").strip()).isEqualTo("42");
        assertThat(cordon(2, "task", id, "--step", "reserv")).contains("no value of step \"reserv\"");
        assertThat(cordon(2, "task", id, "--result")).contains("has no result");
        assertThat(cordon(0, "tasks", "--parent", id)).contains("part").doesNotContain("order");

        assertThat(cordon(0, "signal", id, "og")).contains("still waits for \"go\"");
        cordon(0, "signal", "#" + id, "go", "7");
        await().atMost(Duration.ofSeconds(60))
                .until(() -> queue.find(task).orElseThrow().state() == TaskState.SUCCEEDED);
        assertThat(cordon(0, "task", id, "--result").strip()).isEqualTo("\"7\"");
        assertThat(cordon(1, "signal", id, "go")).contains("takes no signal");
    }

    @Test
    void aSignalTakesItsValueAsPeopleTypeIt() {
        String id = Long.toString(queue.enqueue(ORDER.task("boots")).id());

        Map.of(
                        "", "{}",
                        " {by: 'Jo', n: 1.50,} ", "{\"by\":\"Jo\",\"n\":1.50}",
                        "yes, \"go\"", "\"yes, \\\"go\\\"\"",
                        "12 apples", "\"12 apples\"",
                        "true", "true",
                        "-5", "-5")
                .forEach((typed, sent) ->
                        assertThat(cordon(0, "signal", id, "go", typed)).contains("with the value " + sent + "."));
        assertThat(List.of("{\"by\":", "[1,", "{} {}", "\"open"))
                .allSatisfy(typed ->
                        assertThat(cordon(2, "signal", id, "go", typed)).contains("not valid JSON"));
        assertThat(cordon(2, "signal", id, "go", "null")).contains("cannot be null");
        assertThat(cordon(2, "signal", id, "no spaces")).contains("Signal");
        assertThat(cordon(1, "signal", "999", "go")).contains("999");
    }

    @Test
    void aSearchThatFindsNothingNamesItsLimit() {
        assertThat(cordon(0, "tasks", "--search", "needle")).contains("first 2 KiB of a payload");
    }

    /** Checks the exit code, and returns all that was printed. */
    private String cordon(int status, String... arguments) {
        StringWriter printed = new StringWriter();
        PrintWriter out = new PrintWriter(printed);
        int actual = CommandRunner.run(
                new Terminal(InputStream.nullInputStream(), out, out, false),
                Map.of("CORDON_URL", database.jdbcUrl(), "CORDON_SCHEMA", schema),
                arguments);
        assertThat(actual).as(printed.toString()).isEqualTo(status);
        return printed.toString();
    }
}
