package dev.cordon.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.TaskState;
import dev.cordon.testkit.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Instant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(300)
class DemoTest {
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private final Screen screen = new Screen(new PrintStream(output, true, UTF_8), false);

    @Tag("slow")
    @Test
    void aHugePageCostsThreeDeathsIsRefusedByACapAndCostsNoneInASandbox() throws Exception {
        try (TestDatabase database = TestDatabase.embedded();
                var connections = new DemoConnections(database.jdbcUrl())) {
            CrawlDemo.run(GeneratedSite.of(100), connections, screen);

            assertThat(connections.queue.deaths()).hasSize(3);
            assertThat(connections
                            .queue
                            .tasks()
                            .ofKind("fetch")
                            .inState(TaskState.SUCCEEDED)
                            .count())
                    .isEqualTo(99);
            assertThat(connections.queue.tasks().inState(TaskState.QUARANTINED).list(10))
                    .extracting(Timeline::page)
                    .containsExactly("/everything.html");
        }
        assertThat(output.toString(UTF_8))
                .containsSubsequence(
                        "site:127.0.0.1 crawls it every 6 hours",
                        "death 1",
                        "death 2",
                        "suspect",
                        "death 3",
                        "quarantine",
                        "release",
                        "22.8 MB; the limit is 5 MiB",
                        "begins the next crawl at",
                        "in a sandbox",
                        "child crash",
                        "ran out of memory in a child JVM",
                        "quarantined after filling the heaps of 3 child JVMs",
                        "no restart")
                .doesNotContain("\033");
    }

    @Test
    void theAuditStoryRefusesAWholeObjectAndStoresEveryDiff() throws Exception {
        try (TestDatabase database = TestDatabase.embedded();
                var connections = new DemoConnections(database.jdbcUrl())) {
            new AuditDemo(connections, screen).run();

            assertThat(connections.queue.tasks().list(1).get(0).payloadBytes()).isLessThan(300);
        }
        assertThat(output.toString(UTF_8))
                .containsSubsequence(
                        "is 3.45 MB",
                        "the limit is 256 KiB",
                        "950 -> 1099",
                        "2000002 bytes, sha256:",
                        "10,000 changes");
    }

    @Test
    void textFromASiteCannotDriveTheTerminal() {
        String title = "a\033]0;b\007\u009b2J\r\nc";
        var terminal = new Screen(new PrintStream(output, true, UTF_8), true);

        terminal.progress("1 fetched", title);
        terminal.event(Instant.now(), Screen.Tone.PLAIN, "failure", title);

        assertThat(output.toString(UTF_8))
                .containsSubsequence("a?]0;b??2J??c", "a?]0;b??2J??c")
                .doesNotContain("\033]", "\007", "\u009b");
    }
}
