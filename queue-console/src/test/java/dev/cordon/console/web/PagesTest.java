package dev.cordon.console.web;

import static dev.cordon.console.web.HtmlClient.press;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cordon.TaskState;
import dev.cordon.console.DashboardOptions;
import dev.cordon.console.DashboardServer;
import dev.cordon.testkit.TestQueue;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PagesTest {
    private final DashboardFixture fixture = new DashboardFixture();
    private final TestQueue queue = fixture.queue;

    @AfterEach
    void close() {
        fixture.close();
    }

    @Test
    void theOverviewLeadsToTheCulpritInOneClick() throws IOException {
        HtmlClient client = client();
        Document overview = client.open("/");

        assertThat(overview.select(".findings").text())
                .contains("Task %s (fetch) was in all 3 deaths".formatted(fixture.killer));
        assertThat(client.follow(overview, "Open task")
                        .select(".timeline strong")
                        .eachText())
                .containsSubsequence("Enqueued", "Interrupted", "Suspected", "Quarantined");
        await().untilAsserted(
                        () -> assertThat(client.open("/").select(".plot svg").attr("aria-label"))
                                .isEqualTo("60 succeeded and 1 failed in 5 min"));
    }

    @Test
    void theDeathsPageMarksTheTaskThatWasInAllOfThem() throws IOException {
        Element first = client().open("/deaths").expectFirst(".death-matrix tbody tr");

        assertThat(first.text()).contains("#" + fixture.killer, "culprit", "everything.html");
        assertThat(first.select(".dot").eachAttr("aria-label")).containsExactly("claimed", "claimed", "running alone");
    }

    @Test
    void quarantineShowsTheEvidenceAndReleases() throws IOException {
        Document page = client().open("/quarantine");
        assertThat(page.select(".callout").text()).contains("Quarantined for 24 h", "everything.html", "Alone");

        Document after = press(page, "Release");

        assertThat(after.select(".notice").text()).isEqualTo("Released 1 task.");
        assertThat(after.text()).contains("No task is in quarantine", "Suspects, which run alone");
        assertThat(fixture.state(fixture.killer)).isEqualTo(TaskState.READY);
    }

    @Test
    void tasksArePagedAndSearched() throws IOException {
        HtmlClient client = client();
        Document first = client.open("/tasks");
        List<String> ids = new ArrayList<>(first.select(".tasks .id").eachText());
        ids.addAll(client.follow(first, "Older").select(".tasks .id").eachText());

        assertThat(ids).hasSize(62).doesNotHaveDuplicates().startsWith("#62").endsWith("#1");
        assertThat(client.open("/tasks?q=EVERYTHING").select(".tasks .id").eachText())
                .containsExactly("#" + fixture.killer);
        assertThat(client.open("/tasks?q=%23" + fixture.killer).title()).startsWith("Task " + fixture.killer);
    }

    @Test
    void aBulkChangeTouchesOnlyWhatWasConfirmed() throws IOException {
        queue.enqueueAll(Collections.nCopies(1200, DashboardFixture.MAIL.task(Map.of())));
        HtmlClient client = client();
        Document confirm = client.follow(client.open("/tasks?kind=mail&state=ready"), "Cancel all");
        assertThat(confirm.select("h2").text()).isEqualTo("Cancel 1,200 ready tasks of kind \"mail\"?");
        long late = queue.enqueue(DashboardFixture.MAIL.task(Map.of())).id();

        assertThat(press(confirm, "Cancel 1,200").select(".notice").text()).isEqualTo("Cancelled 1,200 tasks.");
        assertThat(fixture.state(late)).isEqualTo(TaskState.READY);
    }

    @Test
    void aLongChangeShowsItsProgressAndContinuesWhereItStopped() throws IOException {
        queue.enqueueAll(Collections.nCopies(10_500, DashboardFixture.MAIL.task(Map.of())));

        Document page = press(client().open("/tasks/confirm?action=postpone&kind=mail&back=/tasks"), "Postpone");
        assertThat(page.select("h2").text()).matches("Postponed [\\d,]+ tasks so far");
        for (int presses = 0; presses < 20 && page.selectFirst("#auto-continue") != null; presses++) {
            page = press(page, "Continue");
        }

        assertThat(page.select(".notice").text()).isEqualTo("Postponed 10,500 tasks.");
        assertThat(queue.tasks().inState(TaskState.DELAYED).count()).isEqualTo(10_500);
    }

    @Test
    void aHeldKindIsShownAndReleased() throws IOException {
        queue.enqueueAll(Collections.nCopies(20, DashboardFixture.FETCH.task(Map.of("url", "everything.html"))));
        queue.advance(Duration.ofMinutes(5));

        Document page = client().open("/quarantine");
        assertThat(page.expectFirst(".callout h2").text()).isEqualTo("Kind fetch held");
        press(page, "Release the kind");

        assertThat(queue.overview().troubledKinds()).isEmpty();
    }

    @Test
    void aBlockedKeyLeadsToTheBlockingTaskAndToTheTasksThatWait() throws IOException {
        long blocker = fixture.blockAKey();
        HtmlClient client = client();

        Document task = client.follow(client.open("/quarantine"), "#" + blocker + " book");

        assertThat(task.text()).contains("It blocks key", "Flow key", "Batch");
        assertThat(client.follow(task, "Show them").select(".tasks .badge").eachText())
                .containsExactly("ready", "ready", "failed");
        assertThat(client.open("/tasks/" + fixture.failed).text()).doesNotContain("It blocks");
    }

    @Test
    void aBatchShowsItsProgressAndIsCancelledAndDeleted() throws IOException {
        fixture.blockAKey();
        HtmlClient client = client();
        Document batches = client.open("/batches");
        assertThat(batches.text()).contains("0 of 3 succeeded, 1 failed");

        press(client.follow(batches, "Cancel"), "Cancel");
        queue.advance(Duration.ofSeconds(5));

        assertThat(client.open("/batches").text()).contains("1 failed, 2 cancelled");
        assertThat(press(client.follow(client.open("/batches"), "Delete"), "Delete")
                        .text())
                .contains("No batches");
    }

    @Test
    void aLargePayloadIsCutOff() throws IOException {
        long id = queue.enqueue(
                        DashboardFixture.FETCH.maxPayloadBytes(4 << 20).task(Map.of("url", "x".repeat(3_450_000))))
                .id();

        assertThat(client().open("/tasks/" + id).html())
                .contains("3.45 MB", "--payload")
                .hasSizeLessThan(40_000);
    }

    @Test
    void hostileTextStaysTextOnEveryPage() throws IOException {
        fixture.blockAKey();
        HtmlClient client = client();
        for (String path : fixture.pages()) {
            Document page = client.open(path);
            assertThat(page.select("body script, [onerror], main img")).as(path).isEmpty();
            assertThat(page.select("[src], [href], [action]"))
                    .allSatisfy(
                            element -> assertThat(element.attr("src") + element.attr("href") + element.attr("action"))
                                    .matches("(/(?!/)|#).*"));
        }
        assertThat(client.open("/tasks/" + fixture.failed).text())
                .contains("<img src=x onerror=")
                .doesNotContain("\u202e");
    }

    @Test
    void schedulesKindsAndQueuesAreChangedByTheirButtons() throws IOException {
        HtmlClient client = client();

        press(client.open("/schedules"), "Pause");
        assertThat(queue.schedules()
                        .find(DashboardFixture.HOSTILE)
                        .orElseThrow()
                        .paused())
                .isTrue();
        press(client.open("/schedules"), "Run now");
        queue.advance(Duration.ofSeconds(5));
        assertThat(queue.tasks().ofSchedule(DashboardFixture.HOSTILE).count()).isEqualTo(1);
        assertThat(press(client.follow(client.open("/schedules"), "Delete"), "Delete")
                        .text())
                .contains("No schedules");
        press(client.open("/kinds"), "Pause");
        assertThat(queue.pauses().kinds()).containsExactly("fetch");
        press(client.open("/"), "Resume");
        assertThat(queue.pauses().kinds()).isEmpty();
    }

    @Test
    void aRefusedEnqueueNamesTheLineAndKeepsWhatWasTyped() throws IOException {
        Document form = client().open("/enqueue");
        form.expectFirst("[name=kind]").val("mail");
        form.expectFirst("textarea").text("{\"to\": \"Zoë\"}\n{oops}");

        Document refused = press(form, "Enqueue");
        assertThat(refused.select("[role=alert]").text()).startsWith("Line 2 is not valid JSON");
        assertThat(refused.expectFirst("textarea").val()).contains("{oops}");

        refused.expectFirst("textarea").text("{\"to\": \"Zoë\"}");
        assertThat(press(refused, "Enqueue").select(".tasks tbody tr").first().text())
                .contains("mail", "in post", "{\"to\":\"Zoë\"}");
    }

    @Test
    void badRequestsGetAReason() throws IOException {
        HtmlClient client = client();

        assertThat(client.request("/tasks/999").execute().statusCode()).isEqualTo(404);
        assertThat(client.request("/tasks?state=done").get().text()).contains("\"done\" is none of delayed, ready");
        assertThat(client.request("/tasks/confirm?action=release&state=ready")
                        .execute()
                        .statusCode())
                .isEqualTo(400);
    }

    @Test
    void everySectionOfAnEmptyQueueRenders() throws IOException {
        try (TestQueue empty = TestQueue.inMemory();
                DashboardServer server = DashboardServer.start(
                        empty,
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                        DashboardOptions.defaults().secretLink(false))) {
            for (Navigation.Section section : Navigation.SECTIONS) {
                assertThat(new HtmlClient(server.uri()).open(section.path()).select(".empty"))
                        .as(section.path())
                        .hasSize(1);
            }
        }
    }

    private HtmlClient client() {
        return new HtmlClient(fixture.serve(DashboardOptions.defaults()));
    }
}
