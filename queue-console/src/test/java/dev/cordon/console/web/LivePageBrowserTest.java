package dev.cordon.console.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cordon.Batch;
import dev.cordon.Schedule;
import dev.cordon.TaskKind;
import dev.cordon.WorkQueue;
import dev.cordon.Worker;
import dev.cordon.console.DashboardOptions;
import dev.cordon.console.DashboardServer;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.testkit.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.Keys;
import org.openqa.selenium.Point;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;
import org.postgresql.ds.PGSimpleDataSource;

/** Tests in Chromium that a live page keeps its controls still, and says when it is out of date. */
class LivePageBrowserTest extends BrowserTestBase {
    private static final TaskKind<String> MAIL = TaskKind.of("mail", String.class);

    private final TestDatabase database = TestDatabase.shared();
    private final String schema = database.newSchema();
    private volatile boolean databaseDown;
    private WorkQueue queue;
    private DashboardServer server;

    @BeforeAll
    static void setUpBrowser() {
        browser.manage().window().setSize(new Dimension(1280, 900));
    }

    @BeforeEach
    void serve() throws IOException {
        PGSimpleDataSource source = new PGSimpleDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                if (databaseDown) {
                    throw new SQLException("Connection refused", "08001");
                }
                return super.getConnection();
            }
        };
        source.setUrl(database.jdbcUrl());
        queue = PostgresQueue.builder(source).schema(schema).build();
        server = DashboardServer.start(
                queue,
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                DashboardOptions.defaults().secretLink(false));
        browser.get(server.uri().toString());
        pointAt(find(".brand"));
    }

    @AfterEach
    void close() {
        browser.get("about:blank");
        server.close();
        queue.close();
    }

    @Test
    void aButtonUnderThePointerStaysAndThePageSaysThatItIsOutOfDate() {
        schedule("b");
        open("/schedules");
        WebElement pause = find("[aria-label='Pause: schedule b']");
        pointAt(pause);
        Point place = pause.getLocation();

        schedule("c");
        waitUntil(() -> rows() == 2);
        schedule("a");
        waitForMessage("Not updated since", "the pointer");

        assertThat(pause.getLocation()).isEqualTo(place);
        pointAt(find(".brand"));
        waitUntil(() -> rows() == 3 && isLive());
        assertThat(pause.getDomAttribute("aria-label")).isEqualTo("Pause: schedule b");
    }

    @Test
    void aFocusedLinkKeepsItsBatch() {
        queue.enqueueBatch(Batch.named("first"), List.of(MAIL.task("")));
        open("/batches");
        browser.executeScript("arguments[0].focus({ focusVisible: true })", find(".main-cell a"));

        queue.enqueueBatch(Batch.named("second"), List.of(MAIL.task("")));
        waitForMessage("the focus");
        new Actions(browser).sendKeys(Keys.ENTER).perform();

        waitUntil(() -> browser.getCurrentUrl().endsWith("/tasks?batch=first"));
    }

    @Test
    void aSecondClickAfterAnActionChangesNothing() {
        List.of("a", "b").forEach(queue.pauses()::pauseQueue);
        open("/workers");
        WebElement resume = find("[aria-label='Resume: queue a']");
        Point place = resume.getLocation();

        new Actions(browser).click(resume).pause(300).click().perform();

        waitUntil(() -> find(".notice").isDisplayed());
        assertThat(find("[aria-label='Resume: queue b']").getLocation()).isEqualTo(place);
        assertThat(queue.pauses().queues()).containsExactly("b");
    }

    @Test
    void anActionKeepsTheScrollPosition() {
        IntStream.range(10, 50).forEach(n -> schedule("s" + n));
        open("/schedules");
        WebElement pause = find("[aria-label='Pause: schedule s40']");
        browser.executeScript("arguments[0].scrollIntoView({ block: 'center' })", pause);
        Object scrolled = browser.executeScript("return scrollY");

        pause.click();

        waitUntil(() -> find(".notice").isDisplayed() && scrolled.equals(browser.executeScript("return scrollY")));
    }

    @Test
    void aSelectionSurvivesWhileThePageTellsOfADeletion() {
        long id = queue.enqueue(MAIL.task("hello")).id();
        open("/tasks/" + id);
        browser.executeScript("getSelection().selectAllChildren(arguments[0])", find(".payload"));
        waitForMessage("no text is selected");

        queue.tasks().withId(id).delete();

        waitForMessage("Not updated since", "no longer exists");
        assertThat(browser.executeScript("return getSelection().toString()"))
                .asString()
                .contains("hello");
    }

    @Test
    void thePageTellsOfAnOutageAndRecovers() {
        open("/schedules");

        databaseDown = true;
        waitForMessage("Not updated since", "The database does not answer");
        databaseDown = false;
        schedule("a");

        waitUntil(() -> rows() == 1 && isLive());
    }

    @Test
    void workersAreListedAndMarkedOnceTheyAreSilent() throws SQLException {
        List<Worker> workers = IntStream.range(0, 3)
                .mapToObj(n -> queue.worker().handle(MAIL, (mail, run) -> {}).start())
                .toList();
        open("/workers");
        waitUntil(() -> browser.findElements(By.cssSelector("tr[id^=worker]")).size() == 3);
        assertThat(find("#content").getText()).contains("3 live workers").doesNotContain("silent");

        // A killed worker leaves its row behind.
        try (Connection connection = DriverManager.getConnection(database.jdbcUrl());
                Statement sql = connection.createStatement()) {
            connection.setSchema(schema);
            sql.execute("CREATE TEMPORARY TABLE killed AS SELECT * FROM worker LIMIT 1");
            workers.forEach(Worker::close);
            sql.execute("UPDATE killed SET heartbeat_at = now() - lease; INSERT INTO worker TABLE killed");
        }

        waitUntil(() -> find("tr[id^=worker] .badge").getText().equals("silent"));
        assertThat(find("#content").getText()).contains("0 live workers");
    }

    private void schedule(String name) {
        queue.schedule(name, Schedule.every(Duration.ofDays(1)), MAIL.task(""));
    }

    private void open(String path) {
        browser.get(server.uri().resolve(path).toString());
    }

    private static WebElement find(String selector) {
        return browser.findElement(By.cssSelector(selector));
    }

    private static int rows() {
        return browser.findElements(By.cssSelector("tbody tr")).size();
    }

    private static boolean isLive() {
        return find("#live").getText().equals("Live") && !find("#freshness").isDisplayed();
    }

    private static void pointAt(WebElement element) {
        new Actions(browser).moveToElement(element).perform();
    }

    private static void waitForMessage(String... parts) {
        await().atMost(Duration.ofSeconds(40))
                .untilAsserted(() -> assertThat(find("#freshness").getText()).contains(parts));
        assertThat(find("#live").getText()).isNotEqualTo("Live");
    }

    private static void waitUntil(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(40))
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .until(condition);
    }
}
