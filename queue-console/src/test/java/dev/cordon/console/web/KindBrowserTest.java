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
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;

/** Tests the pages of kinds and errors in Chromium, and saves screenshots in {@code target/screenshots}. */
class KindBrowserTest extends BrowserTestBase {
    private final DashboardFixture fixture = new DashboardFixture();
    private final URI site = fixture.serve(DashboardOptions.defaults());

    @AfterEach
    void close() {
        browser.get("about:blank");
        fixture.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {1280, 360})
    void everyPageFitsTheScreenAndRunsNoMessage(int width) throws IOException {
        KindPagesTest.failSome(fixture.queue);
        fixture.queue
                .worker()
                .handle(KindPagesTest.SYNC.timeout(Duration.ofSeconds(9)), (number, run) -> {})
                .start();
        resize(width, 1100);
        Path folder = Files.createDirectories(Path.of("target", "screenshots"));
        for (String path :
                List.of("/kinds", "/kinds?name=sync", "/kinds?name=mail", "/errors", "/errors?state=quarantined")) {
            browser.get(site.resolve(path).toString());
            Files.write(
                    folder.resolve(width + path.replaceAll("\\W", "-") + ".png"),
                    browser.getScreenshotAs(OutputType.BYTES));

            assertThat(browser.getTitle()).as(path).endsWith("· Cordon");
            assertThat((Long) browser.executeScript("return document.documentElement.scrollWidth"))
                    .as(path)
                    .isLessThanOrEqualTo(width);
            assertThat(
                            (List<?>)
                                    browser.executeScript(
                                            "return [...document.querySelectorAll('.card')].filter(card => card.scrollWidth > card.clientWidth)"))
                    .as(path)
                    .isEmpty();
        }
    }

    @Test
    void anOperatorGoesFromAKindToACauseAndRetriesIt() {
        KindPagesTest.failSome(fixture.queue);
        browser.get(site.resolve("/kinds").toString());

        click(By.linkText("sync"));
        click(By.partialLinkText("No such customer"));
        click(By.partialLinkText("Retry 15"));
        click(By.xpath("//button[contains(., 'Retry 15 tasks')]"));

        await().atMost(Duration.ofSeconds(60))
                .until(() -> browser.getPageSource().contains("Retried 15 tasks."));
        assertThat(fixture.queue
                        .tasks()
                        .ofKind("sync")
                        .inState(TaskState.FAILED)
                        .count())
                .isEqualTo(30);
    }

    private static void click(By target) {
        await().atMost(Duration.ofSeconds(60))
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(() -> browser.findElement(target).click());
    }
}
