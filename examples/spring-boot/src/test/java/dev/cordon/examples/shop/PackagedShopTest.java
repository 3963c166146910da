package dev.cordon.examples.shop;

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
class PackagedShopTest {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final Pattern STARTED = Pattern.compile("started on port (\\d+).*Started Shop", Pattern.DOTALL);

    private final TestDatabase database = TestDatabase.shared();
    private final String schema = database.newSchema();
    private final String ownSchema = database.newSchema();
    private final JdbcTemplate sql = new JdbcTemplate(database.dataSource());
    private final HttpClient client = HttpClient.newHttpClient();
    private final Path log = Path.of("target", "shop.log");
    private URI address;

    @Test
    void itConfirmsOnlyTheOrdersThatCommitAndStopsCleanlyOnSigterm() throws Exception {
        Process shop = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-jar",
                        "target/spring-boot-example.jar",
                        "--server.address=127.0.0.1",
                        "--server.port=0",
                        "--spring.datasource.url=" + database.jdbcUrl(),
                        "--spring.datasource.hikari.schema=" + ownSchema,
                        "--spring.flyway.schemas=" + ownSchema,
                        "--cordon.schema=" + schema)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            await().atMost(TIMEOUT)
                    .until(() -> !shop.isAlive()
                            || STARTED.matcher(Files.readString(log)).find());
            Matcher started = STARTED.matcher(Files.readString(log));
            assertThat(started.find()).as(Files.readString(log)).isTrue();
            address = URI.create("http://127.0.0.1:" + started.group(1));

            assertThat(post("[{\"email\": \"ada@example.org\", \"quantity\": 2}]"))
                    .isEqualTo(200);
            assertThat(post("[{\"email\": \"a\", \"quantity\": 1}, {\"email\": \"b\", \"quantity\": 0}]"))
                    .isEqualTo(400);
            await().atMost(TIMEOUT).until(() -> get("/orders/1").contains("\"confirmed\":true"));
            assertThat(get("/actuator/health")).contains("\"cordon\":{\"status\":\"UP\"}");
            assertThat(get("/actuator/cordon")).contains("\"liveWorkers\":1");
            await().atMost(TIMEOUT).until(() -> get("/actuator/metrics").contains("cordon.runs"));

            shop.destroy();
            assertThat(shop.waitFor(TIMEOUT.toSeconds(), TimeUnit.SECONDS)).isTrue();
        } finally {
            shop.destroyForcibly();
        }

        assertThat(column("SELECT queue || ' ' || state FROM %s.tasks WHERE kind = 'confirm'"))
                .containsExactly("mail succeeded");
        assertThat(column("SELECT name FROM %s.schedules")).containsExactly("report");
        assertThat(column("SELECT name FROM %s.worker")).isEmpty();
    }

    private int post(String basket) throws Exception {
        return send(HttpRequest.newBuilder(address.resolve("/orders"))
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(basket)))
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
