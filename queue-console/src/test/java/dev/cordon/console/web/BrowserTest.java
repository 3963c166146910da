package dev.cordon.console.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cordon.TaskState;
import dev.cordon.console.DashboardOptions;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;

/** Tests the dashboard in Chromium, and saves a screenshot of every page in {@code target/screenshots}. */
class BrowserTest extends BrowserTestBase {
    private final DashboardFixture fixture = new DashboardFixture();
    private final URI site = fixture.serve(DashboardOptions.defaults());

    @BeforeEach
    void reset() {
        emulate(1280, "light");
        browser.manage().logs().get("browser");
    }

    @AfterEach
    void close() {
        browser.get("about:blank");
        fixture.close();
    }

    @ParameterizedTest
    @CsvSource({"light, 1280, light", "dark, 1280, dark", "phone, 360, light"})
    void everyPageFitsTheScreenRunsNoPayloadAndLogsNoError(String name, int width, String scheme) throws IOException {
        fixture.blockAKey();
        emulate(width, scheme);
        Path folder = Files.createDirectories(Path.of("target", "screenshots"));
        for (String path : fixture.pages()) {
            open(path);
            Files.write(
                    folder.resolve(String.format(
                            Locale.ROOT, "%s-%02d.png", name, fixture.pages().indexOf(path))),
                    browser.getScreenshotAs(OutputType.BYTES));

            assertThat(browser.getTitle()).as(path).endsWith("· Cordon");
            assertThat(isDark()).as(path).isEqualTo(scheme.equals("dark"));
            assertThat((Long) browser.executeScript("return document.documentElement.scrollWidth"))
                    .as(path)
                    .isLessThanOrEqualTo(width);
            assertThat(
                            (List<?>)
                                    browser.executeScript(
                                            "return [...document.querySelectorAll('.card')].filter(card => card.scrollWidth > card.clientWidth).map(card => card.innerText)"))
                    .as(path)
                    .isEmpty();
            assertThat(browser.manage().logs().get("browser").getAll()).as(path).isEmpty();
        }
    }

    @Test
    void theKeyboardAloneFindsAndReleasesTheKiller() {
        open("/");
        type("/", "everything", Keys.ENTER);
        waitUntil(() -> browser.getTitle().startsWith("Tasks"));
        tabTo("#" + fixture.killer + " fetch");
        type(Keys.ENTER);
        waitUntil(() -> browser.getTitle().startsWith("Task " + fixture.killer));
        tabTo("Release");
        type(Keys.ENTER);

        waitUntil(() -> find(".notice").getText().equals("Released 1 task."));
        assertThat(fixture.state(fixture.killer)).isEqualTo(TaskState.READY);
    }

    @Test
    void aLivePageRefreshesAndKeepsAStackTraceAsTheUserLeftIt() {
        open("/tasks/" + fixture.failed);
        assertThat(find("details pre").isDisplayed()).isTrue();
        WebElement trace = find("summary");
        trace.click();

        fixture.queue.tasks().withId(fixture.failed).retry();

        waitUntil(() -> find("h1 .badge").getText().equals("ready"));
        assertThat(find("details pre").isDisplayed()).isFalse();
        assertThat(browser.switchTo().activeElement()).isEqualTo(trace);
    }

    @Test
    void aLivePageSaysWhenItCannotBeRefreshed() {
        open("/");
        fixture.close();

        waitUntil(() -> find("#live").getText().equals("Stale"));
    }

    @Test
    void aLongChangeContinuesAutomatically() {
        fixture.queue.enqueueAll(Collections.nCopies(10_500, DashboardFixture.MAIL.task(Map.of())));
        open("/tasks/confirm?action=cancel&kind=mail");

        find("button.danger").click();

        waitUntil(() -> find(".notice").getText().equals("Cancelled 10,500 tasks."));
    }

    @Test
    void theChosenThemeIsKeptOnTheNextPage() {
        open("/");
        find("#theme").click();
        open("/deaths");

        assertThat(isDark()).isTrue();
    }

    private void open(String path) {
        browser.get(site.resolve(path).toString());
    }

    private static WebElement find(String selector) {
        return browser.findElement(By.cssSelector(selector));
    }

    private static void type(CharSequence... keys) {
        new Actions(browser).sendKeys(keys).perform();
    }

    private static void tabTo(String text) {
        for (int presses = 0; !browser.switchTo().activeElement().getText().equals(text); presses++) {
            assertThat(presses).as("presses of Tab to reach " + text).isLessThan(60);
            type(Keys.TAB);
        }
    }

    private static boolean isDark() {
        return find("body").getCssValue("background-color").matches("rgba?\\(\\d{1,2}, .*");
    }

    private static void emulate(int width, String scheme) {
        resize(width, 900);
        browser.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    }

    private static void waitUntil(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(60))
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .until(condition);
    }
}
