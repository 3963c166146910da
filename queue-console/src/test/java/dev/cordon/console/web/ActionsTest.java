package dev.cordon.console.web;

import static dev.cordon.console.web.DashboardFixture.MAIL;
import static dev.cordon.console.web.HtmlClient.press;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Batch;
import dev.cordon.PermanentFailure;
import dev.cordon.Schedule;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.console.DashboardOptions;
import dev.cordon.testkit.TestQueue;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jsoup.Connection;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the forms as a browser without JavaScript sends them. */
class ActionsTest {
    private final DashboardFixture fixture = new DashboardFixture();
    private final TestQueue queue = fixture.queue;
    private final HtmlClient client = new HtmlClient(fixture.serve(DashboardOptions.defaults()));

    @AfterEach
    void close() {
        fixture.close();
    }

    @Test
    void concurrentPostsOfOneFormEnqueueOneTask() throws Exception {
        Document form = enqueueForm("mail");
        List<Callable<String>> posts = Stream.generate(() -> HtmlClient.form(form, "Enqueue"))
                .limit(6)
                .<Callable<String>>map(
                        post -> () -> post.followRedirects(false).execute().header("Location"))
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(6);
        try {
            for (Future<String> location : threads.invokeAll(posts)) {
                assertThat(location.get()).isEqualTo("/tasks");
            }
        } finally {
            threads.shutdown();
        }
        assertThat(readyMails()).isEqualTo(1);

        press(enqueueForm("mail"), "Enqueue");
        assertThat(readyMails()).isEqualTo(2);
    }

    @Test
    void aRefreshKeepsThePagesToken() throws IOException {
        String token =
                client.open("/quarantine").expectFirst("[name=cordon-page]").val();

        Document refreshed =
                client.request("/quarantine").header("X-Cordon-Refresh", "yes").get();

        assertThat(refreshed.expectFirst("[name=cordon-page]").val()).isEqualTo(token);
    }

    @Test
    void aBulkChangeThatWasNotConfirmedHereChangesNothing() throws IOException {
        Document page = client.open("/tasks/confirm?action=delete&state=succeeded");
        page.expectFirst("[name=change]").val("other");
        page.expectFirst("[name=ids]").val("");
        assertThat(press(page, "Delete").text()).contains("has expired");

        page.expectFirst("[name=change]").attr("name", "action").val("delete");
        assertThat(press(page, "Delete").text()).contains("must be confirmed");
        assertThat(queue.tasks().count()).isEqualTo(62);
    }

    @ParameterizedTest
    @CsvSource({
        "mail, batch, nigthly, does not exist",
        "mail, batch, ended, has ended",
        "mail, delay, soon, is not a length of time",
        "mail, delay, 99999w, is out of range",
        "book, priority, 5, order of their keys",
        "book, queue, other, order of their keys"
    })
    void aRefusedEnqueueShowsTheFormWithTheCause(String kind, String field, String value, String cause)
            throws IOException {
        fixture.blockAKey();
        queue.enqueueBatch(Batch.named("ended"), List.of(MAIL.task(Map.of())));
        queue.advance(Duration.ofSeconds(5));
        long before = queue.tasks().count();
        Document form = enqueueForm(kind);
        form.expectFirst("[name=flowKey]").val(kind.equals("book") ? "account" : "");
        form.expectFirst("[name=" + field + "]").val(value);

        Document refused = press(form, "Enqueue");

        assertThat(refused.select("[role=alert]").text()).contains(cause);
        assertThat(refused.expectFirst("[name=" + field + "]").val()).isEqualTo(value);
        assertThat(queue.tasks().count()).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0s", "soon", "P-1D", "99999w"})
    void aBadTimeToPostponeByShowsTheFormAgain(String time) throws IOException {
        Document form = client.open("/tasks/confirm?action=postpone&id=" + enqueueMail(Duration.ZERO));
        form.expectFirst("[name=delay]").val(time);

        Document refused = press(form, "Postpone");

        assertThat(refused.select("[role=alert]").text()).contains("time").doesNotContain("PT");
        assertThat(refused.expectFirst("[name=delay]").val()).isEqualTo(time);
        refused.expectFirst("[name=delay]").val("2h");
        assertThat(press(refused, "Postpone").select(".notice").text()).isEqualTo("Postponed 1 task.");
    }

    @Test
    void anotherTimeToPostponeByIsCountedAndConfirmedAgain() throws IOException {
        enqueueMail(Duration.ZERO);
        enqueueMail(Duration.ofHours(2));
        Document form = client.open("/tasks/confirm?action=postpone&kind=mail");
        form.expectFirst("[name=delay]").val("1d");

        Document again = press(form, "Postpone 1 task");

        assertThat(readyMails()).isEqualTo(1);
        assertThat(press(again, "Postpone 2 tasks").select(".notice").text()).isEqualTo("Postponed 2 tasks.");
    }

    @Test
    void aRetryFromAStepRunsThatStepAgain() throws IOException {
        TaskKind<String> trip = TaskKind.of("trip", String.class);
        List<String> ran = new ArrayList<>();
        queue.worker()
                .handle(trip, (name, run) -> {
                    run.step("book", () -> {
                        ran.add("book");
                    });
                    run.step("pay", () -> {
                        ran.add("pay");
                    });
                    throw new PermanentFailure("No seat");
                })
                .start();
        String confirm = "/tasks/confirm?action=retry-from&id="
                + queue.enqueue(trip.task("a")).id();
        queue.runDue();

        assertThat(client.open(confirm + "&step=fly").text()).contains("has not reached that step");
        press(client.open(confirm + "&step=pay"), "Retry 1 task");
        queue.runDue();

        assertThat(ran).containsExactly("book", "pay", "pay");
    }

    @Test
    void aConfirmationLeadsBackToThePageThatLinkedToIt() throws IOException {
        queue.schedule("digest", Schedule.every(Duration.ofHours(1)), MAIL.task(Map.of()));
        Document confirm = client.request("/schedules/delete?name=digest")
                .referrer(client.open("/schedules?q=dig").location())
                .get();

        assertThat(press(confirm, "Delete").location()).endsWith("/schedules?q=dig");
    }

    @Test
    void byDefaultOnlyTheMetricsAreServedWithoutTheLink() throws IOException {
        URI link = fixture.serve(queue, DashboardOptions.defaults());
        Document overview = new HtmlClient(link).open(link.toString());
        HtmlClient other = new HtmlClient(link);

        assertThat(overview.location() + overview.html()).doesNotContain(link.getQuery());
        for (String path : List.of("/", "/tasks/1", "/?secret=wrong", overview.location())) {
            Connection.Response refused = other.request(path).execute();
            assertThat(refused.statusCode()).as(path).isEqualTo(403);
            assertThat(refused.body()).startsWith("Open the link");
        }
        assertThat(other.request("/metrics").execute().statusCode()).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource({"cancel, Cancel 2 tasks, Cancelled 2 tasks.", "postpone, Postpone 2 tasks, Postponed 2 tasks."})
    void anotherServerChangesOnlyTheTasksThatWereCounted(String action, String button, String notice)
            throws IOException {
        enqueueMail(Duration.ZERO);
        enqueueMail(Duration.ZERO);
        Document form = client.open("/tasks/confirm?kind=mail&state=ready&action=" + action);
        long later = enqueueMail(Duration.ZERO);
        URI other = fixture.serve(DashboardOptions.defaults());

        Document result = HtmlClient.form(form, button)
                .url(other.resolve("/tasks/change").toString())
                .execute()
                .parse();

        assertThat(result.select(".notice").text()).isEqualTo(notice);
        assertThat(queue.tasks().ofKind("mail").inState(TaskState.READY).ids(5)).containsExactly(later);
    }

    private Document enqueueForm(String kind) throws IOException {
        Document form = client.open("/enqueue");
        form.expectFirst("[name=kind]").val(kind);
        form.expectFirst("textarea").text("{}");
        return form;
    }

    private long enqueueMail(Duration delay) {
        return queue.enqueue(MAIL.task(Map.of()).delayedBy(delay)).id();
    }

    private long readyMails() {
        return queue.tasks().ofKind("mail").inState(TaskState.READY).count();
    }
}
