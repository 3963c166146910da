package dev.cordon.console.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.cordon.PermanentFailure;
import dev.cordon.TaskKind;
import dev.cordon.WorkQueue;
import dev.cordon.console.cli.output.Terminal;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.testkit.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class KindCommandsTest {
    private static final TaskKind<Integer> SYNC =
            TaskKind.of("sync", Integer.class).timeout(Duration.ofSeconds(79));

    private final TestDatabase database = TestDatabase.shared();
    private final String schema = database.newSchema();

    @BeforeEach
    void failNineOfTen() throws InterruptedException {
        try (WorkQueue queue =
                PostgresQueue.builder(database.jdbcUrl()).schema(schema).build()) {
            queue.enqueueAll(IntStream.range(0, 10).mapToObj(SYNC::task).toList());
            queue.worker()
                    .handle(SYNC, (number, run) -> {
                        if (number > 0) {
                            throw new PermanentFailure(
                                    (number % 3 == 0 ? "Disk \033[2J full at " : "No user ") + number);
                        }
                    })
                    .runUntilIdle();
        }
    }

    @Test
    void kindsAndKindShowWhatAStoppedWorkerStored() throws IOException {
        assertThat(run(0, "kinds")).containsPattern("sync +no worker +0 +0 +0 +0 +9");
        assertThat(run(0, "kind sync"))
                .containsPattern("Succeeded +1")
                .containsPattern("Timeout +1 min 19 s")
                .contains("No user …");
        assertThat(json("kinds").at("/0/status/handling/timeout").asInt()).isEqualTo(79);
        assertThat(json("kind sync").at("/activity/failed").asInt()).isEqualTo(9);
        assertThat(run(1, "kind other")).contains("There is no kind");
    }

    @Test
    void aCauseIsRetriedByItsKey() throws IOException {
        assertThat(run(0, "errors")).contains("9 failed tasks, with 2 causes.").doesNotContain("\033");
        assertThat(run(0, "errors --newest 2")).contains("Only the newest 2 failed tasks were read");
        String retry = "errors --retry " + json("errors").at("/groups/0/key").asText();

        assertThat(run(2, retry)).contains("retry 6 failed tasks", "--yes");
        assertThat(run(0, retry + " --yes")).contains("Retried 6 tasks.");
        assertThat(run(1, retry + " --yes")).contains("retried already");
        assertThat(json("errors").at("/grouped").asInt()).isEqualTo(3);
    }

    private JsonNode json(String command) throws IOException {
        return new ObjectMapper().readTree(run(0, command + " --json"));
    }

    private String run(int status, String command) {
        StringWriter text = new StringWriter();
        Terminal terminal =
                new Terminal(InputStream.nullInputStream(), new PrintWriter(text), new PrintWriter(text), false);
        int exit = CommandRunner.run(
                terminal, Map.of("CORDON_URL", database.jdbcUrl(), "CORDON_SCHEMA", schema), command.split(" ", -1));
        assertThat(exit).as(text.toString()).isEqualTo(status);
        return text.toString();
    }
}
