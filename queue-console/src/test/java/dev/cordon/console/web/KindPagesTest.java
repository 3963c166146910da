package dev.cordon.console.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.PermanentFailure;
import dev.cordon.Retention;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.console.DashboardOptions;
import dev.cordon.testkit.TestQueue;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class KindPagesTest {
    static final TaskKind<Integer> SYNC =
            TaskKind.of("sync", Integer.class).retention(Retention.none()).aliases("import");

    private final DashboardFixture fixture = new DashboardFixture();
    private final TestQueue queue = fixture.queue;
    private final HtmlClient client = new HtmlClient(fixture.serve(DashboardOptions.defaults()));

    @AfterEach
    void close() {
        fixture.close();
    }

    /** Runs 60 tasks. 30 fail of one cause, 15 of another, and 15 succeed. */
    static void failSome(TestQueue queue) {
        queue.runsOf(SYNC).take(Duration.ofMillis(250));
        queue.worker()
                .handle(SYNC, (number, run) -> {
                    if (number % 2 == 0) {
                        throw new PermanentFailure(
                                "Connect to db-%s.example.org:5432 [/10.0.0.%s] failed: Connection refused"
                                        .formatted(number, number));
                    } else if (number % 4 == 1) {
                        throw new PermanentFailure("No such customer: 'cus_%s'".formatted(number));
                    }
                })
                .start();
        queue.enqueueAll(IntStream.range(0, 60).mapToObj(SYNC::task).toList());
        queue.advance(Duration.ofSeconds(30));
    }

    @Test
    void aKindWithNoHistoryShowsItsRunsErrorsAndSettings() throws IOException {
        failSome(queue);
        queue.worker()
                .handle(SYNC.timeout(Duration.ofSeconds(9)), (number, run) -> {})
                .start();

        Document page = client.follow(client.open("/kinds"), "sync");

        assertThat(page.select("#activity").text())
                .contains("Rate 12 a minute", "Succeeded 15", "Failed 45", "Median run 250 ms");
        assertThat(page.select("#causes tr").eachText())
                .hasSize(2)
                .first()
                .asString()
                .contains("Connection refused", "30 failed");
        assertThat(page.select("#settings").text())
                .contains(
                        "Its workers disagree on: timeout.",
                        "Timeout 9 s differs",
                        "Retention no history",
                        "Other names import");
        assertThat(client.open("/").select(".charts footer").text()).contains("75 succeeded and 46 failed");
    }

    @Test
    void oneCauseIsRetriedAndTheOthersStay() throws IOException {
        failSome(queue);
        Document errors = client.open("/errors");
        assertThat(errors.select("#summary").text()).isEqualTo("46 failed tasks, with 3 causes.");
        String link = errors.expectFirst("a:containsOwn(Retry 30)").attr("href");

        Document after = HtmlClient.press(client.open(link), "Retry 30 tasks");

        assertThat(after.select("#summary").text()).isEqualTo("16 failed tasks, with 2 causes.");
        assertThat(queue.tasks().ofKind("sync").inState(TaskState.READY).count())
                .isEqualTo(30);
        assertThat(client.request(link).execute().statusCode()).isEqualTo(404);
    }

    @Test
    void kindsAreSearchedAndPagedAndAPauseKeepsThePlace() throws IOException {
        IntStream.range(100, 160)
                .forEach(n -> queue.enqueue(TaskKind.of("job" + n, String.class).task("a")));
        Document second = client.follow(client.open("/kinds?q=job"), "Next");

        Document after = HtmlClient.press(second, "Pause");

        assertThat(queue.pauses().kinds()).containsExactly("job150");
        assertThat(after.select("tbody tr").eachText())
                .hasSize(10)
                .first()
                .asString()
                .contains("job150", "paused", "no worker");
        assertThat(client.follow(after, "Previous").select("tbody tr")).hasSize(50);
        assertThat(client.follow(after, "job150").text()).contains("No worker has ever handled this kind");
    }

    @Test
    void aPausedAliasShowsOnTheKindAndIsResumedThere() throws IOException {
        failSome(queue);
        queue.pauses().pauseKind("import");

        HtmlClient.press(client.open("/kinds?name=sync"), "Resume");

        assertThat(queue.pauses().kinds()).isEmpty();
    }

    @Test
    void badInputIsExplained() throws IOException {
        assertThat(client.request("/kinds?name=nothing").execute().statusCode()).isEqualTo(404);
        assertThat(client.request("/kinds?name=mail&window=3h").execute().body())
                .contains("kept for only");
        assertThat(client.request("/errors?state=ready").execute().body()).contains("not for ready ones");
    }

    @Test
    void aReadOnlyDashboardOffersNoAction() throws IOException {
        HtmlClient reader =
                new HtmlClient(fixture.serve(DashboardOptions.defaults().readOnly(true)));
        for (String path : List.of("/kinds", "/kinds?name=mail", "/errors")) {
            assertThat(reader.open(path).select("form[method=post], a[href*=confirm]"))
                    .as(path)
                    .isEmpty();
        }
    }
}
