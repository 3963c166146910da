package dev.cordon.it.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Finding;
import dev.cordon.PermanentFailure;
import dev.cordon.PoisonPolicy;
import dev.cordon.Snooze;
import dev.cordon.TaskKind;
import dev.cordon.WorkQueue;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.micrometer.MicrometerMetrics;
import dev.cordon.postgres.PostgresQueue;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MetricsTest extends PostgresTestBase {
    /** The timeout is for the run that hangs. The others must stay within it on a busy machine. */
    private static final TaskKind<String> FRAGILE =
            TEXT.timeout(Duration.ofSeconds(2)).poison(PoisonPolicy.defaults().quarantineAfterFailures(1));

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final WorkQueue measured = open(PostgresQueue.builder(database.jdbcUrl())
            .monitor(new MicrometerMetrics(registry, Duration.ofMillis(200), Tags.empty())));

    @Test
    void runsAreTimedByOutcomeAndEverythingThatTheRulesAndTheDashboardNameIsExported() throws IOException {
        List.of("succeed", "fail", "refuse", "snooze", "hang").forEach(what -> enqueue(FRAGILE.task(what)));
        measured.worker()
                .concurrency(5)
                .handle(FRAGILE, (what, run) -> act(what))
                .start();

        waitUntil(() -> gauge("cordon.tasks", "state", "quarantined") == 2 && gauge("cordon.healthy") == 0);
        waitUntil(() -> gauge("cordon.last.success.age") >= 0
                && registry.find("cordon.runs").timers().size() == 5);

        assertThat(registry.get("cordon.runs").timers())
                .extracting(timer -> timer.getId().getTag("outcome"))
                .containsExactlyInAnyOrder("succeeded", "failed", "failed_for_good", "snoozed", "timed_out");
        assertThat(registry.get("cordon.runs")
                        .tag("outcome", "timed_out")
                        .timer()
                        .totalTime(TimeUnit.MILLISECONDS))
                .isGreaterThanOrEqualTo(2000);
        waitUntil(() -> registry.get("cordon.quarantines").counter().count() == 2);
        assertThat(registry.get("cordon.final.failures").counter().count()).isEqualTo(1);
        String scrape = registry.scrape();
        assertThat(scrape)
                .contains(
                        "cordon_findings{kind=\"text\",queue=\"default\",severity=\"trouble\",type=\"quarantine\"} 1.0");
        for (String file : List.of("monitoring/rules.yml", "monitoring/dashboard.json", "docs/monitoring.md")) {
            String text = Files.readString(Path.of("..", file));
            assertThat(matches("\\bcordon_[a-z_]+", text))
                    .isNotEmpty()
                    .allSatisfy(name -> assertThat(scrape).containsPattern("(?m)^" + name + "[{ ]"));
            assertThat(matches("(?<=\\bstate=\\\\?\")[a-z_]+", text))
                    .allSatisfy(state -> assertThat(scrape).contains("state=\"" + state + "\""));
            assertThat(matches("(?<=\\btype=~?\")[a-z_|]+", text))
                    .flatMap(types -> List.of(types.toUpperCase(Locale.ROOT).split("\\|", -1)))
                    .isSubsetOf(Stream.of(Finding.Type.values()).map(Enum::name).toList());
        }
    }

    @Test
    void gaugesHaveNoValueWhileTheDatabaseCannotBeReadAndSaySo() {
        waitUntil(() -> gauge("cordon.overview.up") == 1);

        sql.run("ALTER TABLE cordon.death RENAME TO elsewhere");
        waitUntil(() -> gauge("cordon.overview.up") == 0);
        assertThat(registry.scrape()).contains("cordon_recent_deaths NaN");

        sql.run("ALTER TABLE cordon.elsewhere RENAME TO death");
        waitUntil(() -> gauge("cordon.overview.up") == 1);
        assertThat(gauge("cordon.recent.deaths")).isZero();
    }

    @Test
    void madeUpNamesShareOneSeriesAndGoWithTheirTasks() {
        queue.enqueueAll(IntStream.range(0, 300)
                .mapToObj(number -> TEXT.task("hi").queue("customer-" + number))
                .toList());

        waitUntil(() -> gauge("cordon.tasks", "queue", "(other)", "state", "ready") == 100);
        assertThat(registry.get("cordon.oldest.due").gauges()).hasSize(201);

        queue.tasks().delete();
        waitUntil(() -> registry.find("cordon.tasks").gauges().isEmpty());
    }

    @Test
    void closingTheQueueRemovesItsGauges() {
        waitUntil(() -> gauge("cordon.overview.up") == 1);

        measured.close();

        assertThat(registry.getMeters()).isEmpty();
    }

    private void act(String what) throws InterruptedException {
        switch (what) {
            case "fail" -> throw new IllegalStateException(what);
            case "refuse" -> throw new PermanentFailure(what);
            case "snooze" -> throw new Snooze(Duration.ofHours(1));
            case "hang" -> proceed.await();
            default -> {}
        }
    }

    private double gauge(String name, String... tags) {
        Gauge gauge = registry.find(name).tags(tags).gauge();
        return gauge == null ? Double.NaN : gauge.value();
    }

    private static List<String> matches(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .toList();
    }
}
