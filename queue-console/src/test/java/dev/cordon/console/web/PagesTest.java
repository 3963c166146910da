package dev.cordon.console.web;

import static dev.cordon.console.web.Visitor.press;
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
    private final Incident incident = new Incident();
    private final TestQueue queue = incident.queue;

    @AfterEach
    void close() {
        incident.close();
    }

    @Test
    void theOverviewLeadsToTheGuiltyTaskInOneClick() throws IOException {
        Visitor visitor = visitor();
        Document overview = visitor.open("/");

        assertThat(overview.select(".findings").text())
                .contains("Task %s (fetch) was in all 3 deaths".formatted(incident.killer));
        assertThat(visitor.follow(overview, "Open task")
                        .select(".timeline strong")
                        .eachText())
                .containsSubsequence("Enqueued", "Interrupted", "Suspected", "Quarantined");
        await().untilAsserted(
                        () -> assertThat(visitor.open("/").select(".plot svg").attr("aria-label"))
                                .isEqualTo("60 succeeded and 1 failed in 5 min"));
    }

    @Test
    void theDeathsPageMarksTheTaskThatWasInAllOfThem() throws IOException {
        Element first = visitor().open("/deaths").expectFirst(".lineup tbody tr");

        assertThat(first.text()).contains("#" + incident.killer, "culprit", "everything.html");
        assertThat(first.select(".dot").eachAttr("aria-label")).containsExactly("held", "held", "held alone");
    }

    @Test
    void quarantineShowsTheEvidenceAndReleases() throws IOException {
        Document page = visitor().open("/quarantine");
        assertThat(page.select(".case").text()).contains("Quarantined for 24 h", "everything.html", "Alone");

        Document after = press(page, "Release");

        assertThat(after.select(".news").text()).isEqualTo("Released 1 task.");
        assertThat(after.text()).contains("No task is in quarantine", "Suspects, which run alone");
        assertThat(incident.state(incident.killer)).isEqualTo(TaskState.READY);
    }

    @Test
    void tasksArePagedAndSearched() throws IOException {
        Visitor visitor = visitor();
        Document first = visitor.open("/tasks");
        List<String> ids = new ArrayList<>(first.select(".tasks .id").eachText());
        ids.addAll(visitor.follow(first, "Older").select(".tasks .id").eachText());

        assertThat(ids).hasSize(62).doesNotHaveDuplicates().startsWith("#62").endsWith("#1");
        assertThat(visitor.open("/tasks?q=EVERYTHING").select(".tasks .id").eachText())
                .containsExactly("#" + incident.killer);
        assertThat(visitor.open("/tasks?q=%23" + incident.killer).title()).startsWith("Task " + incident.killer);
    }

    @Test
    void aBulkChangeTouchesOnlyWhatWasConfirmed() throws IOException {
        queue.enqueueAll(Collections.nCopies(1200, Incident.MAIL.task(Map.of())));
        Visitor visitor = visitor();
        Document confirm = visitor.follow(visitor.open("/tasks?kind=mail&state=ready"), "Cancel all");
        assertThat(confirm.select("h2").text()).isEqualTo("Cancel 1,200 ready tasks of kind \"mail\"?");
        long late = queue.enqueue(Incident.MAIL.task(Map.of())).id();

        assertThat(press(confirm, "Cancel 1,200").select(".news").text()).isEqualTo("Cancelled 1,200 tasks.");
        assertThat(incident.state(late)).isEqualTo(TaskState.READY);
    }

    @Test
    void aLongChangeShowsItsProgressAndGoesOnWhereItStopped() throws IOException {
        queue.enqueueAll(Collections.nCopies(10_500, Incident.MAIL.task(Map.of())));

        Document page = press(visitor().open("/tasks/confirm?action=postpone&kind=mail&back=/tasks"), "Postpone");
        assertThat(page.select("h2").text()).matches("Postponed [\\d,]+ tasks so far");
        for (int presses = 0; presses < 20 && page.selectFirst("#go-on") != null; presses++) {
            page = press(page, "Go on");
        }

        assertThat(page.select(".news").text()).isEqualTo("Postponed 10,500 tasks.");
        assertThat(queue.tasks().inState(TaskState.DELAYED).count()).isEqualTo(10_500);
    }

    @Test
    void aHeldKindIsShownAndReleased() throws IOException {
        queue.enqueueAll(Collections.nCopies(20, Incident.FETCH.task(Map.of("url", "everything.html"))));
        queue.advance(Duration.ofMinutes(5));

        Document page = visitor().open("/quarantine");
        assertThat(page.expectFirst(".case h2").text()).isEqualTo("Kind fetch held");
        press(page, "Release the kind");

        assertThat(queue.overview().troubledKinds()).isEmpty();
    }

    @Test
    void aBlockedKeyLeadsToItsHeadAndToTheTasksThatWait() throws IOException {
        long head = incident.blockAKey();
        Visitor visitor = visitor();

        Document task = visitor.follow(visitor.open("/quarantine"), "#" + head + " book");

        assertThat(task.text()).contains("It holds up key", "Flow key", "Batch");
        assertThat(visitor.follow(task, "Show them").select(".tasks .badge").eachText())
                .containsExactly("ready", "ready", "failed");
        assertThat(visitor.open("/tasks/" + incident.failed).text()).doesNotContain("holds up");
    }

    @Test
    void aBatchShowsItsProgressAndIsCancelledAndDeleted() throws IOException {
        incident.blockAKey();
        Visitor visitor = visitor();
        Document batches = visitor.open("/batches");
        assertThat(batches.text()).contains("0 of 3 succeeded, 1 failed");

        press(visitor.follow(batches, "Cancel"), "Cancel");
        queue.advance(Duration.ofSeconds(5));

        assertThat(visitor.open("/batches").text()).contains("1 failed, 2 cancelled");
        assertThat(press(visitor.follow(visitor.open("/batches"), "Delete"), "Delete")
                        .text())
                .contains("No batches");
    }

    @Test
    void aLargePayloadIsCutOff() throws IOException {
        long id = queue.enqueue(Incident.FETCH.maxPayloadBytes(4 << 20).task(Map.of("url", "x".repeat(3_450_000))))
                .id();

        assertThat(visitor().open("/tasks/" + id).html())
                .contains("3.45 MB", "--payload")
                .hasSizeLessThan(40_000);
    }

    @Test
    void hostileTextStaysTextOnEveryPage() throws IOException {
        incident.blockAKey();
        Visitor visitor = visitor();
        for (String path : incident.pages()) {
            Document page = visitor.open(path);
            assertThat(page.select("body script, [onerror], main img")).as(path).isEmpty();
            assertThat(page.select("[src], [href], [action]"))
                    .allSatisfy(
                            element -> assertThat(element.attr("src") + element.attr("href") + element.attr("action"))
                                    .matches("(/(?!/)|#).*"));
        }
        assertThat(visitor.open("/tasks/" + incident.failed).text())
                .contains("<img src=x onerror=")
                .doesNotContain("\u202e");
    }

    @Test
    void schedulesKindsAndQueuesAreChangedByTheirButtons() throws IOException {
        Visitor visitor = visitor();

        press(visitor.open("/schedules"), "Pause");
        assertThat(queue.schedules().find(Incident.HOSTILE).orElseThrow().paused())
                .isTrue();
        press(visitor.open("/schedules"), "Run now");
        queue.advance(Duration.ofSeconds(5));
        assertThat(queue.tasks().ofSchedule(Incident.HOSTILE).count()).isEqualTo(1);
        assertThat(press(visitor.follow(visitor.open("/schedules"), "Delete"), "Delete")
                        .text())
                .contains("No schedules");
        press(visitor.open("/workers"), "Pause");
        assertThat(queue.pauses().kinds()).containsExactly("fetch");
        press(visitor.open("/"), "Resume");
        assertThat(queue.pauses().kinds()).isEmpty();
    }

    @Test
    void aRefusedEnqueueNamesTheLineAndKeepsWhatWasTyped() throws IOException {
        Document form = visitor().open("/enqueue");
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
        Visitor visitor = visitor();

        assertThat(visitor.request("/tasks/999").execute().statusCode()).isEqualTo(404);
        assertThat(visitor.request("/tasks?state=done").get().text()).contains("\"done\" is none of delayed, ready");
        assertThat(visitor.request("/tasks/confirm?action=release&state=ready")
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
                        DashboardOptions.defaults())) {
            for (Looks.Section section : Looks.SECTIONS) {
                assertThat(new Visitor(server.uri()).open(section.path()).select(".empty"))
                        .as(section.path())
                        .hasSize(1);
            }
        }
    }

    private Visitor visitor() {
        return new Visitor(incident.serve(DashboardOptions.defaults()));
    }
}
