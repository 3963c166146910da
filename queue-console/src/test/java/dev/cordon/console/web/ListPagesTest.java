package dev.cordon.console.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Schedule;
import dev.cordon.Snooze;
import dev.cordon.TaskKind;
import dev.cordon.console.DashboardOptions;
import dev.cordon.testkit.TestQueue;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Tests what the lists say, and their search and paging, without JavaScript. */
class ListPagesTest {
    private final DashboardFixture fixture = new DashboardFixture();
    private final TestQueue queue = fixture.queue;

    @AfterEach
    void close() {
        fixture.close();
    }

    @Test
    void aCancelledCulpritIsNotBlamedForLaterDeaths() throws IOException {
        queue.tasks().withId(fixture.killer).cancel();
        assertThat(client().open("/").text()).contains("Overview healthy", "The crash loop is contained");

        kill(4);

        HtmlClient client = client();
        assertThat(client.open("/").select(".findings .bad").text())
                .contains("7 deaths")
                .doesNotContainIgnoringCase("task " + fixture.killer);
        assertThat(client.open("/deaths").select(".callout > header").text())
                .startsWith(
                        "A culprit is known for 3 deaths, but not for the other 4. Of those: No task was in more than one")
                .doesNotContain("Open task");
    }

    @Test
    void aDeathIsShownAmongItsNeighbours() throws IOException {
        kill(27);
        HtmlClient client = client();

        Document page = client.open("/deaths?id=15");

        assertThat(page.select(".timeline li").eachAttr("id")).containsSequence("death-16", "death-15", "death-14");
        assertThat(client.follow(page, "Newer").select(".timeline li").eachAttr("id"))
                .hasSize(12)
                .startsWith("death-30");
        assertThat(client.follow(page, "Older").select(".timeline li").eachAttr("id"))
                .hasSize(9)
                .startsWith("death-9");
        assertThat(client.open("/deaths?q=fetch").select(".timeline li")).hasSize(3);
    }

    @Test
    void schedulesAreSearchedAndPagedBothWays() throws IOException {
        IntStream.range(100, 220)
                .forEach(n -> queue.schedule(
                        "report-" + n, Schedule.every(Duration.ofDays(1)), DashboardFixture.MAIL.task(Map.of())));
        HtmlClient client = client();

        Document second = client.follow(client.open("/schedules?q=REPORT"), "Next");

        assertThat(second.select(".pager").text()).startsWith("51–100 of 120");
        assertThat(client.follow(second, "Previous").select(".pager").text()).startsWith("1–50 of 120");
        assertThat(client.open("/schedules?q=report-217").select("tbody tr")).hasSize(1);
        assertThat(client.open("/schedules?q=nothing").text()).contains("No schedule matches \"nothing\"");
    }

    @Test
    void anEmptiedLastPageShowsThePreviousOne() throws IOException {
        TaskKind<Integer> flaky = TaskKind.of("flaky", Integer.class).timeout(Duration.ofSeconds(10));
        queue.runsOf(flaky).matching(payload -> payload < 0).ignoreStop();
        queue.worker().handle(flaky, (payload, run) -> {}).start();
        long last = 0;
        for (int n = 1; n <= 20; n++) {
            last = queue.enqueue(flaky.task(-n)).id();
            queue.advance(Duration.ofMinutes(1));
            queue.enqueue(flaky.task(n));
            queue.advance(Duration.ofSeconds(5));
            if (n == 1) {
                assertThat(client().follow(client().open("/workers"), "Stuck run of task")
                                .title())
                        .startsWith("Task " + last);
            }
            kill(1);
        }
        HtmlClient client = client();
        assertThat(client.open("/quarantine?skip=20").select(".pager").text()).startsWith("21–21 of 21");
        assertThat(client.open("/quarantine?q=everything").select(".callout.warning"))
                .hasSize(1);
        assertThat(client.open("/quarantine?q=FLAK").select(".callout.warning")).hasSize(20);

        queue.tasks().withId(last).cancel();

        assertThat(client.open("/quarantine?skip=20").select(".callout.warning"))
                .hasSize(20);
    }

    @Test
    void everyFindingCanBeRead() throws IOException {
        IntStream.range(0, 12)
                .forEach(n -> queue.enqueue(
                        TaskKind.of("unhandled-" + n, String.class).task("")));
        HtmlClient client = client();

        Document first = client.open("/");

        assertThat(first.select(".findings strong").eachText().size()
                        + client.follow(first, "Next")
                                .select(".findings strong")
                                .size())
                .isGreaterThan(12)
                .isEqualTo(queue.overview().findings().size());
        assertThat(client.open("/?q=unhandled-11").select(".findings li, #list-workloads tbody tr"))
                .hasSize(2);
    }

    @Test
    void aStuckBatchAndABlockedKeyLinkToTheTaskInTheWay() throws IOException {
        String blocker = "/tasks/" + fixture.blockAKey();
        HtmlClient client = client();

        assertThat(client.open("/batches").select(".obstacle a").eachAttr("href"))
                .contains(blocker);
        assertThat(client.open("/?q=blocked").select(".findings a").eachAttr("href"))
                .containsExactly(blocker);
    }

    @Test
    void aHeldKeyLinksToTheTaskThatSnoozedIt() throws IOException {
        TaskKind<String> call = TaskKind.of("call", String.class).maxRunningPerKey(1);
        queue.worker()
                .handle(call, (payload, run) -> {
                    throw Snooze.wholeKey(Duration.ofHours(1));
                })
                .start();
        long id = queue.enqueue(call.task("").flowKey("tenant-7")).id();
        queue.runDue();

        assertThat(client().open("/quarantine").select("#list-held tbody").text())
                .contains("tenant-7", "#" + id + " call");
    }

    private void kill(int times) {
        for (int n = 0; n < times; n++) {
            queue.killWorkers();
            queue.advance(Duration.ofMinutes(1));
        }
    }

    private HtmlClient client() {
        return new HtmlClient(fixture.serve(DashboardOptions.defaults()));
    }
}
