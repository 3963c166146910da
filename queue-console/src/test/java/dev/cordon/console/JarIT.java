package dev.cordon.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cordon.console.web.HtmlClient;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.testkit.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the packaged jar in its own JVM. */
@Timeout(120)
class JarIT {
    private final TestDatabase database = TestDatabase.shared();
    private final String schema = database.newSchema();

    @TempDir
    Path folder;

    @Test
    void itEnqueuesFromStandardInputAndServesPagesAndMetrics() throws Exception {
        PostgresQueue.builder(database.jdbcUrl()).schema(schema).build().close();
        Path input = Files.writeString(folder.resolve("input"), "{\"to\": \"Zoë\"}\n");
        assertThat(cordon("enqueue", "mail")
                        .redirectInput(input.toFile())
                        .start()
                        .waitFor())
                .isZero();

        Process dashboard = cordon("dashboard", "--port", "0").start();
        try {
            String line = dashboard.inputReader(UTF_8).readLine();
            assertThat(line).startsWith("The dashboard is at http://127.0.0.1:");
            URI uri = URI.create(line.split(" ", -1)[4]);
            HtmlClient browser = new HtmlClient(uri);
            Document overview = browser.open(uri.toString());
            assertThat(overview.text()).contains("Throughput");
            assertThat(browser.open(overview.location() + "tasks/1").text()).contains("Zoë");
            await().atMost(Duration.ofSeconds(60))
                    .untilAsserted(() -> assertThat(get(uri.resolve("/metrics")))
                            .contains(
                                    "cordon_tasks{kind=\"mail\",queue=\"default\",state=\"ready\"} 1.0",
                                    "cordon_overview_up 1.0"));
        } finally {
            dashboard.destroyForcibly().waitFor();
        }
    }

    @Test
    void itKnowsItsVersion() throws Exception {
        Process version = cordon("--version").start();

        assertThat(version.getInputStream()).asString(UTF_8).containsPattern("^cordon \\d+\\.\\d+\\.\\d+");
        assertThat(version.waitFor()).isZero();
    }

    @Test
    void aUrlThatTheDriverRefusesIsNotLogged() throws Exception {
        Process doctor = cordon("doctor", "--url", "jdbc:postgresql://127.0.0.1/app?password=hunter2%zz")
                .start();

        assertThat(doctor.getInputStream())
                .asString(UTF_8)
                .contains("URL is not valid")
                .doesNotContain("hunter2");
        assertThat(doctor.waitFor()).isEqualTo(2);
    }

    private ProcessBuilder cordon(String... arguments) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command =
                new ArrayList<>(List.of(java, "-XX:TieredStopAtLevel=1", "-jar", System.getProperty("cordon.jar")));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().putAll(Map.of("CORDON_URL", database.jdbcUrl(), "CORDON_SCHEMA", schema, "LC_ALL", "C"));
        builder.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "CORDON_DASHBOARD_PASSWORD"));
        return builder;
    }

    private static String get(URI uri) throws IOException, InterruptedException {
        return HttpClient.newHttpClient()
                .send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString())
                .body();
    }
}
