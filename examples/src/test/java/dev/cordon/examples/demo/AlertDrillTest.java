package dev.cordon.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.cordon.examples.crawler.Crawl;
import dev.cordon.examples.crawler.CrawlerMain;
import dev.cordon.examples.crawler.Pages;
import dev.cordon.testkit.Supervisor;
import dev.cordon.testkit.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** A real Prometheus, with the rules as they are shipped, scrapes nothing but the crawler that keeps dying. */
@EnabledIfSystemProperty(
        named = "prometheus",
        matches = ".*",
        disabledReason = "It needs Prometheus: pass -Dprometheus")
class AlertDrillTest {
    @TempDir
    Path folder;

    @Test
    void theCrashingCrawlerRaisesAlertsAndFillsTheDashboard() throws Exception {
        int metrics = freePort();
        int web = freePort();
        Site site = GeneratedSite.of(100);
        Process prometheus = prometheus(web, metrics);
        try (TestDatabase database = TestDatabase.embedded();
                var connections = new DemoConnections(database.jdbcUrl());
                var server = new SiteServer(site)) {
            await().atMost(Duration.ofMinutes(1))
                    .ignoreExceptions()
                    .until(() -> firing(web).isEmpty());
            new Pages(connections.jdbi, connections.queue).createTables();
            String schedule = Crawl.schedule(connections.queue, server.url(site.start()));
            connections.queue.schedules().trigger(schedule);

            try (Supervisor crawler = Supervisor.of(CrawlerMain.class)
                    .heap("128m")
                    .jvmOptions(CrawlDemo.OWN_SITE)
                    .arguments(connections.jdbcUrl, Long.toString(Long.MAX_VALUE), Integer.toString(metrics))
                    .start()) {
                await().atMost(Duration.ofMinutes(4))
                        .pollInterval(Duration.ofSeconds(1))
                        .untilAsserted(() -> assertThat(firing(web)).containsExactly("CordonQuarantine"));
                assertThat(crawler.exitCodes()).hasSizeGreaterThanOrEqualTo(3);

                // The process that survives has no timers until it has run something.
                connections.queue.schedules().trigger(schedule);
                await().atMost(Duration.ofMinutes(1))
                        .pollInterval(Duration.ofSeconds(1))
                        .untilAsserted(() -> assertThat(dashboardQueries())
                                .isNotEmpty()
                                .allSatisfy(query -> assertThat(
                                                get(web, "query?query=" + URLEncoder.encode(query, UTF_8))
                                                        .at("/data/result"))
                                        .as(query)
                                        .isNotEmpty()));
            }
        } finally {
            prometheus.destroyForcibly().waitFor();
        }
    }

    private Process prometheus(int web, int target) throws IOException {
        Path config = Files.writeString(folder.resolve("prometheus.yml"), """
                global: {scrape_interval: 5s, evaluation_interval: 5s}
                rule_files: ['%s']
                scrape_configs:
                  - {job_name: crawler, static_configs: [{targets: ['127.0.0.1:%s']}]}
                """.formatted(
                        Path.of("../monitoring/rules.yml").toRealPath(), target));
        return new ProcessBuilder(
                        "prometheus",
                        "--config.file=" + config,
                        "--storage.tsdb.path=" + folder.resolve("data"),
                        "--web.listen-address=127.0.0.1:" + web)
                .redirectErrorStream(true)
                .redirectOutput(Path.of("target/prometheus.log").toFile())
                .start();
    }

    private static List<String> firing(int port) throws IOException {
        return get(port, "query?query=" + URLEncoder.encode("ALERTS{alertstate='firing'}", UTF_8))
                .findValuesAsText("alertname");
    }

    private static List<String> dashboardQueries() throws IOException {
        return new ObjectMapper()
                .readTree(Path.of("../monitoring/dashboard.json").toFile()).findValuesAsText("expr").stream()
                        .map(query -> query.replace("$job", "crawler")
                                .replace("$__rate_interval", "1m")
                                .replaceAll("\\$(queue|kind)", ".*"))
                        .toList();
    }

    private static JsonNode get(int port, String path) throws IOException {
        try (InputStream answer = URI.create("http://127.0.0.1:" + port + "/api/v1/" + path)
                .toURL()
                .openStream()) {
            return new ObjectMapper().readTree(answer);
        }
    }

    private static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
