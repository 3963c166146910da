package dev.cordon.console.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cordon.PermanentFailure;
import dev.cordon.Signal;
import dev.cordon.StepStatus;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.console.DashboardOptions;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.sandbox.SandboxCrashException;
import dev.cordon.testkit.Crash;
import dev.cordon.testkit.TestDatabase;
import dev.cordon.testkit.TestQueue;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;

/** Uses the page of a task and the list of tasks in Chromium, and saves screenshots in {@code target/screenshots}. */
class TaskBrowserTest extends BrowserTestBase {
    private static final TaskKind<String> ORDER = TaskKind.of("order", String.class);
    private static final TaskKind<String> PART = TaskKind.of("part", String.class);
    private static final Signal<Approval> APPROVAL = Signal.of("approval", Approval.class);
    private static final String HOSTILE = DashboardFixture.HOSTILE;

    private final DashboardFixture fixture = new DashboardFixture();
    private final TestQueue queue = fixture.queue;
    private final URI site = fixture.serve(DashboardOptions.defaults());

    record Approval(String by) {}

    @BeforeEach
    void enter() {
        resize(1280);
        browser.get(site.toString());
    }

    @AfterEach
    void close() {
        browser.get("about:blank");
        fixture.close();
    }

    @Test
    void aSignalIsCorrectedAndSentAndTheTaskThenShowsItsStepsAndResult() throws IOException {
        queue.worker()
                .handle(ORDER.returning(String.class), (text, run) -> {
                    run.step("reserve", String.class, () -> HOSTILE);
                    return "Approved by "
                            + run.await(APPROVAL, Duration.ofDays(2))
                                    .orElseThrow()
                                    .by();
                })
                .start();
        long id = queue.enqueue(ORDER.task("boots").expiresAfter(Duration.ofDays(7)))
                .id();
        queue.advance(Duration.ofSeconds(5));

        open("/tasks/" + id);
        assertThat(text("#why")).contains("for signal \"approval\"", "Times out in 47 h");
        assertThat(text("#facts")).contains("Deadline");
        assertThat(text("#steps")).doesNotContain("onerror");
        follow("Show value");
        assertThat(text("#steps pre")).contains("onerror");
        photograph("waiting");

        follow("Send a signal…");
        browser.findElement(By.name("value")).sendKeys("{by: 'Zoë'");
        click(By.cssSelector(".form button"));
        assertThat(text(".notice.bad")).contains("not valid JSON");
        photograph("signal");
        browser.findElement(By.name("value")).sendKeys("}");
        click(By.cssSelector(".form button"));
        assertThat(text("body")).contains("with the value {\"by\":\"Zoë\"}");

        queue.advance(Duration.ofSeconds(5));
        open("/tasks/" + id);
        assertThat(text("#result")).contains("Approved by Zoë");
        assertThat(text("#steps")).contains("Received signal \"approval\"");
        assertThat(browser.findElements(By.cssSelector("#why, a[href*=signal]")))
                .isEmpty();
    }

    @Test
    void aParentLeadsToItsUnfinishedChildAndBack() throws IOException {
        queue.worker()
                .handle(
                        ORDER,
                        (text, run) -> run.start("parts", List.of(PART.task("a"), PART.task("b")))
                                .awaitAll())
                .start();
        long id = queue.enqueue(ORDER.task("boots")).id();
        queue.advance(Duration.ofSeconds(5));

        open("/tasks/" + id);
        photograph("parent");
        click(By.cssSelector("#why a"));
        assertThat(text("#why")).contains("No live worker handles kind \"part\"");
        follow("Task " + id);
        follow("2 ready");
        assertThat(texts(".waits-for")).containsExactly("no worker", "no worker");
    }

    @Test
    void theStepsThatFailedOrKilledAreMarked() throws IOException {
        queue.worker()
                .handle(ORDER, (text, run) -> {
                    run.step("reserve", () -> {});
                    run.step("charge", () -> {
                        if (text.equals("kill")) {
                            Crash.now();
                        }
                        throw new PermanentFailure("Declined");
                    });
                })
                .start();
        long failed = queue.enqueue(ORDER.task("fail")).id();
        queue.advance(Duration.ofSeconds(5));
        long killer = queue.enqueue(ORDER.task("kill")).id();
        queue.advance(Duration.ofMinutes(3));

        open("/tasks/" + killer);
        assertThat(text("#steps .bad")).contains("charge", "The run ended during this step.");
        open("/tasks/" + failed);
        assertThat(text("#steps .bad")).contains("charge", "failed");
        assertThat(text("#timeline pre")).contains("Declined");
        photograph("failed");

        click(By.cssSelector("#step-2 a[href*=retry-from]"));
        click(By.cssSelector("main form[method=post] button"));
        assertThat(queue.steps(failed)).extracting(StepStatus::name).containsExactly("reserve");
        assertThat(browser.getTitle()).startsWith("Task " + failed);
    }

    @Test
    void aSandboxCrashShowsItsCauseAndOutput() throws IOException {
        queue.runsOf(ORDER)
                .fail(new SandboxCrashException(
                        SandboxCrashException.Reason.EXITED, "The child exited with 139.", HOSTILE));
        queue.worker().handle(ORDER, (text, run) -> {}).start();
        long crashed = queue.enqueue(ORDER.task("a")).id();
        queue.advance(Duration.ofMinutes(3));

        open("/tasks/" + crashed);
        assertThat(text("#timeline .bad")).contains("The child exited with 139.");
        assertThat(text("#timeline details[open]")).contains("Output of the sandbox", "onerror");
        photograph("sandbox");
    }

    @Test
    void aStuckRunShowsItsStackAndItsWorker() throws IOException {
        TestDatabase database = TestDatabase.shared();
        Semaphore end = new Semaphore(0);
        try (WorkQueue real = PostgresQueue.builder(database.jdbcUrl())
                .schema(database.newSchema())
                .build()) {
            try {
                real.worker()
                        .heartbeat(Duration.ofMillis(100))
                        .lease(Duration.ofSeconds(5))
                        .handle(PART.timeout(Duration.ofMillis(200)), (text, run) -> end.acquireUninterruptibly())
                        .start();
                long stuck = real.enqueue(PART.task("a")).id();
                await().atMost(Duration.ofMinutes(2))
                        .until(() -> real.find(stuck).orElseThrow().state() == TaskState.QUARANTINED);

                browser.get(fixture.serve(real, DashboardOptions.defaults().secretLink(false))
                        .resolve("/tasks/" + stuck)
                        .toString());
                assertThat(text("#why")).contains("has not returned", "Show worker");
                assertThat(text("#timeline details[open]")).contains("acquireUninterruptibly");
                photograph("stuck");
            } finally {
                end.release();
            }
        }
    }

    @Test
    void theListOfAKeyNamesTheTaskInTheWay() throws IOException {
        long blocker = fixture.blockAKey();

        open("/tasks/" + (blocker + 2));
        click(By.cssSelector("#facts a[href*=flowKey]"));
        assertThat(text("#in-the-way")).contains("Task %s comes first".formatted(blocker), "has failed");
        photograph("key");
        follow("behind #" + blocker);
        assertThat(browser.getTitle()).startsWith("Task " + blocker);
    }

    @Test
    void theListPagesBothWaysAndAnEmptiedPageShowsThePreviousOne() {
        long first = queue.enqueueAll(Collections.nCopies(101, PART.task("a")))
                .get(0)
                .id();

        open("/tasks?kind=part");
        follow("Older");
        List<String> second = texts(".row-link");
        follow("Older");
        assertThat(texts(".row-link")).containsExactly("#%s part".formatted(first));
        follow("Newer");
        assertThat(texts(".row-link")).hasSize(50).isEqualTo(second);

        follow("Older");
        queue.tasks().withId(first).delete();
        browser.navigate().refresh();
        assertThat(texts(".row-link")).isEqualTo(second);
        assertThat(texts(".pager a")).containsExactly("Newer");
        follow("Newer");
        assertThat(texts(".row-link")).hasSize(50).startsWith("#%s part".formatted(first + 100));
        assertThat(texts(".pager a")).containsExactly("Older");
    }

    @Test
    void textCopiedFromATaskIsFoundOrTheLimitIsNamed() {
        long id = queue.enqueue(DashboardFixture.BOOK
                        .task(Map.of("note", "Größe\u001b\nand\u202e, more"))
                        .flowKey("Ärger"))
                .id();
        queue.enqueue(PART.task("x".repeat(3000) + "needle"));
        open("/tasks/" + id);

        for (String text : List.of(text("#payload pre").replace('\n', ' '), "GRÖßE", "ärger")) {
            search(text);
            assertThat(texts(".row-link")).as(text).containsExactly("#%s book".formatted(id));
        }
        search("needle");
        assertThat(text(".empty")).contains("No task matches", "first 2 KiB of a payload");
    }

    private void search(String text) {
        open("/tasks");
        browser.findElement(By.cssSelector(".filters [name=q]")).sendKeys(text);
        click(By.cssSelector(".filters button"));
    }

    private void open(String path) {
        browser.get(site.resolve(path).toString());
    }

    private static void follow(String link) {
        click(By.linkText(link));
    }

    /** Clicks, and waits for the next page. */
    private static void click(By target) {
        browser.executeScript("window.left = true");
        browser.findElement(target).click();
        await().atMost(Duration.ofSeconds(60))
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .until(() ->
                        (Boolean) browser.executeScript("return !window.left && document.readyState == 'complete'"));
    }

    private static String text(String selector) {
        List<String> texts = texts(selector);
        assertThat(texts).as(() -> selector + " in " + texts("body")).isNotEmpty();
        return texts.get(0);
    }

    @SuppressWarnings("unchecked")
    private static List<String> texts(String selector) {
        return (List<String>) browser.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(each => each.innerText.trim())", selector);
    }

    /** Saves the page at two widths, and checks that it fits both and has run no payload. */
    private static void photograph(String name) throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "screenshots"));
        for (int width : List.of(360, 1280)) {
            resize(width);
            Files.write(
                    folder.resolve("task-%s-%s.png".formatted(name, width)), browser.getScreenshotAs(OutputType.BYTES));
            assertThat(
                            (List<?>)
                                    browser.executeScript(
                                            "return [...document.querySelectorAll('html, .card')].filter(box => box.scrollWidth > box.clientWidth).map(box => box.innerText)"))
                    .isEmpty();
        }
        assertThat(browser.getTitle()).endsWith("· Cordon");
    }

    private static void resize(int width) {
        resize(width, 1100);
    }
}
