package dev.cordon.examples.uploads;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cordon.testkit.TestDatabase;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

/** Runs the jar, as it would be deployed. */
class PackagedUploadsTest {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final Pattern STARTED = Pattern.compile("started on port (\\d+).*Started Uploads", Pattern.DOTALL);

    private final TestDatabase database = TestDatabase.shared();
    private final String schema = database.newSchema();
    private final String ownSchema = database.newSchema();
    private final JdbcTemplate sql = new JdbcTemplate(database.dataSource());
    private final HttpClient client = HttpClient.newHttpClient();
    private final Path log = Path.of("target", "uploads.log");
    private URI address;

    @Test
    void itPublishesOneDocumentMarksAnotherAsFailedAndStopsCleanlyOnSigterm() throws Exception {
        try (Webhook webhook = new Webhook()) {
            runApplication(webhook);

            assertThat(webhook.calls)
                    .extracting(Webhook.Call::body)
                    .containsExactly("{\"document\":1,\"pages\":2,\"words\":3}");
        }
        assertThat(column("SELECT concat_ws(' ', kind, queue, state) FROM %s.tasks"))
                .containsExactlyInAnyOrder(
                        "process default succeeded",
                        "count-words pages succeeded",
                        "count-words pages succeeded",
                        "process default failed",
                        "mark-failed default succeeded");
        assertThat(column("SELECT name FROM %s.worker")).isEmpty();
    }

    private void runApplication(Webhook webhook) throws Exception {
        Process application = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-jar",
                        "target/spring-boot-example.jar",
                        "--server.address=127.0.0.1",
                        "--server.port=0",
                        "--spring.datasource.url=" + database.jdbcUrl(),
                        "--spring.datasource.hikari.schema=" + ownSchema,
                        "--spring.flyway.schemas=" + ownSchema,
                        "--uploads.webhook=" + webhook.url(),
                        "--cordon.schema=" + schema)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            await().atMost(TIMEOUT)
                    .until(() -> !application.isAlive()
                            || STARTED.matcher(Files.readString(log)).find());
            Matcher started = STARTED.matcher(Files.readString(log));
            assertThat(started.find()).as(Files.readString(log)).isTrue();
            address = URI.create("http://127.0.0.1:" + started.group(1));

            assertThat(get("/actuator/health")).contains("\"cordon\":{\"status\":\"UP\"}");
            assertThat(post("/documents", "application/octet-stream", "one two\fthree".getBytes(UTF_8)))
                    .isEqualTo(200);
            assertThat(post("/documents", "application/octet-stream", new byte[] {(byte) 0xff}))
                    .isEqualTo(200);
            assertThat(post("/documents/1/approval", "application/json", "true".getBytes(UTF_8)))
                    .isEqualTo(200);
            await().atMost(TIMEOUT).until(() -> get("/documents/1").contains("\"words\":3"));
            await().atMost(TIMEOUT).until(() -> get("/documents/2").contains("\"status\":\"failed\""));
            assertThat(post("/documents/1/approval", "application/json", "false".getBytes(UTF_8)))
                    .isEqualTo(409);
            assertThat(get("/actuator/cordon")).contains("\"liveWorkers\":1");
            await().atMost(TIMEOUT).until(() -> get("/actuator/metrics").contains("cordon.runs"));

            application.destroy();
            assertThat(application.waitFor(TIMEOUT.toSeconds(), TimeUnit.SECONDS))
                    .isTrue();
        } finally {
            application.destroyForcibly();
        }
    }

    private int post(String path, String type, byte[] body) throws Exception {
        return send(HttpRequest.newBuilder(address.resolve(path))
                        .header("Content-Type", type)
                        .POST(HttpRequest.BodyPublishers.ofByteArray(body)))
                .statusCode();
    }

    private String get(String path) throws Exception {
        return send(HttpRequest.newBuilder(address.resolve(path))).body();
    }

    private HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
        return client.send(request.timeout(TIMEOUT).build(), HttpResponse.BodyHandlers.ofString());
    }

    private List<String> column(String query) {
        return sql.queryForList(query.formatted(schema), String.class);
    }
}
