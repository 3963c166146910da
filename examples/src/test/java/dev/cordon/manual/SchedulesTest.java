package dev.cordon.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.RecurringTask;
import dev.cordon.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** For docs/schedules.md. */
class SchedulesTest extends Snippets {
    @Test
    void anIntervalFiresAtOnceAndCronWaitsForItsTime() {
        String host = "example.org";
        List<Instant> reports = new ArrayList<>();
        queue.worker()
                .handle(FETCH, handler)
                .handle(REPORT, (payload, run) -> reports.add(run.fireTime().orElseThrow()))
                .start();

        queue.schedule("site:" + host, Schedule.every(Duration.ofHours(6)), FETCH.task(homePage));
        queue.schedule("report", Schedule.cron("30 2 * * MON-FRI", ZoneId.of("Europe/Rome")), REPORT.task(report));
        test.advance(Duration.ofHours(7));

        assertThat(crawler.visited).hasSize(2);
        assertThat(reports).containsExactly(Instant.parse("2030-01-01T01:30:00Z"));
    }

    @Test
    void manyAreDeclaredInOneCall() {
        List<String> sites = List.of("https://example.org/", "https://example.com/");
        queue.worker().handle(FETCH, handler).start();

        Schedule daily = Schedule.every(Duration.ofDays(1)).spreadOver(Duration.ofDays(1));
        List<RecurringTask> crawls = sites.stream()
                .map(url -> RecurringTask.of("site:" + url, daily, FETCH.task(new Fetch(url))))
                .toList();
        Set<String> changed = queue.scheduleAll(crawls);
        test.advance(Duration.ofDays(1));

        assertThat(changed).hasSize(2);
        assertThat(crawler.visited).containsExactlyInAnyOrderElementsOf(sites);
        assertThat(queue.scheduleAll(crawls)).isEmpty();
    }
}
