package dev.cordon.examples.uploads;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.spring.AutoConfigureTestQueue;
import dev.cordon.testkit.TestDatabase;
import dev.cordon.testkit.TestQueue;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** The documents are in a database, and the tasks in memory. */
@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.NONE)
@AutoConfigureTestQueue
class PipelineTest {
    private static final byte[] TWO_PAGES = "one two\fthree".getBytes(UTF_8);
    private static Webhook webhook;

    @Autowired
    DocumentController api;

    @Autowired
    TestQueue queue;

    @DynamicPropertySource
    static void services(DynamicPropertyRegistry properties) throws IOException {
        webhook = new Webhook();
        String schema = TestDatabase.shared().newSchema();
        properties.add("uploads.webhook", webhook::url);
        properties.add("spring.datasource.url", TestDatabase.shared()::jdbcUrl);
        properties.add("spring.datasource.hikari.schema", () -> schema);
        properties.add("spring.flyway.schemas", () -> schema);
    }

    @BeforeEach
    void resetWebhook() {
        webhook.calls.clear();
        webhook.status = 204;
    }

    @AfterAll
    static void stopWebhook() {
        webhook.close();
    }

    @Test
    void anApprovedDocumentIsPublishedWithItsReport() {
        long id = api.upload(TWO_PAGES);
        queue.advance(Duration.ofDays(1));
        assertThat(api.view(id).status()).isEqualTo("pending");

        api.decide(id, true);
        queue.runDue();

        assertThat(api.view(id).status()).isEqualTo("published");
        assertThat(api.view(id).report()).contains(new UploadPipeline.Report(id, 2, 3));
        assertThat(webhook.calls).hasSize(1);
    }

    @Test
    void aWebhookThatFailsIsCalledAgainWithTheSameKeyAndThePagesAreCountedOnce() {
        webhook.status = 503;
        long id = api.upload(TWO_PAGES);
        api.decide(id, true);
        queue.runDue();

        webhook.status = 204;
        queue.advance(Duration.ofMinutes(1));

        assertThat(api.view(id).status()).isEqualTo("published");
        assertThat(webhook.calls).hasSize(2).containsOnly(webhook.calls.get(0));
        assertThat(queue.enqueued(UploadPipeline.COUNT_WORDS)).containsExactly("one two", "three");
    }

    @Test
    void aDocumentThatIsUnreadableRejectedOrNeverApprovedIsMarkedAsFailed() {
        long unreadable = api.upload(new byte[] {(byte) 0xff});
        long rejected = api.upload(TWO_PAGES);
        long forgotten = api.upload(TWO_PAGES);
        api.decide(rejected, false);

        queue.runDue();
        assertThat(Stream.of(unreadable, rejected, forgotten)
                        .map(id -> api.view(id).status()))
                .containsExactly("failed", "failed", "pending");
        queue.advance(Duration.ofDays(3));

        assertThat(api.view(forgotten).status()).isEqualTo("failed");
        assertThat(webhook.calls).isEmpty();
    }

    @Test
    void aDocumentWhoseTaskIsCancelledIsMarkedAsFailed() {
        long id = api.upload(TWO_PAGES);
        queue.runDue();

        queue.tasks().ofKind(UploadPipeline.PROCESS.name()).cancel();
        queue.runDue();

        assertThat(api.view(id).status()).isEqualTo("failed");
    }
}
