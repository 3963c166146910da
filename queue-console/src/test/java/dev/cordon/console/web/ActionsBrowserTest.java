package dev.cordon.console.web;

import static dev.cordon.console.web.DashboardFixture.MAIL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.console.DashboardOptions;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.testkit.TestDatabase;
import dev.cordon.testkit.TestQueue;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;

/** Tests the dashboard's forms and its access checks in Chromium. */
class ActionsBrowserTest extends BrowserTestBase {
    private final DashboardFixture fixture = new DashboardFixture();
    private final TestQueue queue = fixture.queue;
    private String root;

    @BeforeAll
    static void setUpBrowser() {
        browser.executeCdpCommand("Network.enable", Map.of());
        resize(360, 800);
    }

    @AfterEach
    void close() {
        setLatency(0);
        setJavaScript(true);
        browser.get("about:blank");
        fixture.close();
    }

    @Test
    void tasksThatFailAfterTheCountAreNotDeleted() throws IOException {
        queue.enqueueAll(Collections.nCopies(5, MAIL.task(Map.of())));
        queue.enqueueAll(Collections.nCopies(5, MAIL.task(Map.of()).delayedBy(Duration.ofMinutes(1))));
        queue.advance(Duration.ofSeconds(5));
        serve(queue, DashboardOptions.defaults());
        open("tasks?state=failed");
        browser.findElement(By.partialLinkText("Delete all")).click();
        waitFor("h2", "Delete 6 failed tasks?");
        screenshot("confirm");
        queue.advance(Duration.ofMinutes(2));

        find("button.danger").click();

        waitFor(".notice", "Deleted 6 tasks.");
        assertThat(browser.getCurrentUrl()).isEqualTo(root + "tasks?state=failed");
        assertThat(queue.tasks().inState(TaskState.FAILED).count()).isEqualTo(5);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDoubleClickAReloadAndTheBackButtonEnqueueOneTask(boolean javaScript) {
        serve(queue, DashboardOptions.defaults());
        setJavaScript(javaScript);
        fillEnqueueForm();
        Actions pointer = new Actions(browser, Duration.ZERO).moveToElement(find("button.primary"));
        setLatency(300);

        pointer.click().pause(150).click().perform();
        waitFor(".notice", "Enqueued task");
        setLatency(0);
        browser.navigate().refresh();
        browser.navigate().back();
        find("button.primary").click();

        assertThat(queue.tasks().ofKind("report").count()).isEqualTo(1);
    }

    @Test
    void aSlowCountContinuesWithoutJavaScriptUntilItIsComplete() {
        queue.enqueueAll(Collections.nCopies(2500, MAIL.task(Map.of())));
        WorkQueue slow = (WorkQueue) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {WorkQueue.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("tasks")) {
                        Thread.sleep(210);
                    }
                    return method.invoke(queue, arguments);
                });
        serve(slow, DashboardOptions.defaults());
        setJavaScript(false);

        open("tasks/confirm?action=cancel&kind=mail");

        waitFor("h2", "Cancel 2,500 tasks");
        assertThat(browser.getCurrentUrl()).contains("change=");
    }

    @Test
    void aMistypedBatchAndABadTimeKeepWhatWasTyped() throws IOException {
        serve(queue, DashboardOptions.defaults());
        fillEnqueueForm();
        find("[name=batch]").sendKeys("nigthly", Keys.ENTER);
        waitFor("[role=alert]", "does not exist");
        assertThat(find("textarea").getDomProperty("value")).isEqualTo("{}");

        open("tasks/confirm?action=postpone&id="
                + queue.enqueue(MAIL.task(Map.of())).id());
        find("[name=delay]").clear();
        find("[name=delay]").sendKeys("0s", Keys.ENTER);
        waitFor("[role=alert]", "more than zero");
        assertThat(find("[name=delay]").getDomProperty("value")).isEqualTo("0s");
        screenshot("postpone");
    }

    @Test
    void theSecretIsNotInTheTabsHistoryAndOtherPortsGetNoCookie() {
        URI link = serve(queue, DashboardOptions.defaults());

        assertThat(browser.getTitle()).startsWith("Overview");
        assertThat(browser.getCurrentUrl() + browser.executeScript("return document.referrer"))
                .doesNotContain("secret");
        List<?> history = (List<?>)
                browser.executeCdpCommand("Page.getNavigationHistory", Map.of()).get("entries");
        assertThat(history)
                .noneMatch(entry -> ((Map<?, ?>) entry).get("url").toString().contains(link.getQuery()));
        assertThat(browser.manage().getCookieNamed("cordon-session")).isNotNull();

        browser.get(fixture.serve(DashboardOptions.defaults()).toString());
        assertThat(browser.manage().getCookieNamed("cordon-session")).isNull();
    }

    @Test
    void readOnlyModeOffersNoChange() {
        serve(queue, DashboardOptions.defaults().readOnly(true));

        for (String path : List.of("quarantine", "schedules", "enqueue", "tasks/confirm?action=delete")) {
            open(path);
            assertThat(browser.getPageSource()).contains("read-only");
            assertThat(browser.findElements(By.cssSelector("form[method=post] button")))
                    .as(path)
                    .isEmpty();
        }
    }

    @Test
    void withAPasswordABrowserSignsInAndMakesAChange() {
        root = fixture.serve(queue, DashboardOptions.defaults().password("hunter2"))
                .toString();
        browser.get(root.replace("://", "://me:wrong@"));
        assertThat(browser.getTitle()).doesNotContain("Overview");

        browser.get(root.replace("://", "://me:hunter2@"));
        open("quarantine");
        find("button.primary").click();

        waitFor(".notice", "Released 1 task.");
    }

    @Test
    void aDatabaseThatFailsDuringAChangeLeavesAPageThatSaysWhatIsKnown() throws IOException, SQLException {
        TestDatabase database = TestDatabase.shared();
        String schema = database.newSchema();
        try (WorkQueue postgres =
                        PostgresQueue.builder(database.jdbcUrl()).schema(schema).build();
                Connection connection = database.dataSource().getConnection();
                Statement sql = connection.createStatement()) {
            postgres.enqueueAll(Collections.nCopies(2500, MAIL.task(Map.of())));
            sql.execute("""
                    CREATE FUNCTION %1$s.disconnect() RETURNS trigger LANGUAGE plpgsql
                        AS 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()); RETURN NULL; END';
                    CREATE TRIGGER on_delete AFTER DELETE ON %1$s.task
                        FOR EACH ROW WHEN (OLD.id = 1500) EXECUTE FUNCTION %1$s.disconnect();
                    CREATE TRIGGER on_insert AFTER INSERT ON %1$s.task
                        FOR EACH ROW EXECUTE FUNCTION %1$s.disconnect()
                    """.formatted(schema));
            serve(postgres, DashboardOptions.defaults());

            open("tasks/confirm?action=delete&state=ready");
            waitFor("h2", "Delete 2,500 ready tasks?");
            find("button.danger").click();
            waitFor(
                    "[role=alert]",
                    "Deleted 1,000 tasks. It is not known whether 1,000 more tasks changed."
                            + " It stopped before the last 500 tasks.");
            screenshot("failed-change");
            assertThat(postgres.tasks().before(1001).count()).isZero();
            assertThat(postgres.tasks().after(2000).count()).isEqualTo(500);

            fillEnqueueForm();
            find("button.primary").click();
            waitFor("[role=alert]", "it is not known whether the tasks were enqueued");
            screenshot("failed-enqueue");
            sql.execute("DROP TRIGGER on_insert ON %s.task".formatted(schema));
            browser.navigate().refresh();
            assertThat(postgres.tasks().ofKind("report").count()).isZero();
        }
    }

    private URI serve(WorkQueue served, DashboardOptions options) {
        URI link = fixture.serve(served, options);
        browser.get(link.toString());
        root = browser.getCurrentUrl();
        return link;
    }

    private void open(String path) {
        browser.get(root + path);
    }

    private void fillEnqueueForm() {
        open("enqueue");
        find("[name=kind]").sendKeys("report");
        find("textarea").sendKeys("{}");
    }

    private static WebElement find(String selector) {
        return browser.findElement(By.cssSelector(selector));
    }

    private static void waitFor(String selector, String text) {
        await().atMost(Duration.ofSeconds(30))
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(
                        () -> assertThat(find("main " + selector).getText()).contains(text));
    }

    private static void setLatency(int millis) {
        browser.executeCdpCommand(
                "Network.emulateNetworkConditions",
                Map.of("offline", false, "latency", millis, "downloadThroughput", -1, "uploadThroughput", -1));
    }

    private static void setJavaScript(boolean enabled) {
        browser.executeCdpCommand("Emulation.setScriptExecutionDisabled", Map.of("value", !enabled));
    }

    private static void screenshot(String name) throws IOException {
        Files.write(
                Files.createDirectories(Path.of("target", "screenshots")).resolve("action-" + name + ".png"),
                browser.getScreenshotAs(OutputType.BYTES));
    }
}
