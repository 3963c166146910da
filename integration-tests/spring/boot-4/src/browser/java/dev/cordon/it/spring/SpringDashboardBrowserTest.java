package dev.cordon.it.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.WorkQueue;
import java.io.File;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;

/** Uses the mounted dashboard in Chromium, behind Spring Security. */
class SpringDashboardBrowserTest extends BootTestBase {
    @Test
    void aDoubleClickEnqueuesOneTaskAndABulkChangeDeletesIt() {
        autoConfigure("(Tomcat)?ServletWebServer(Factory)?|DispatcherServlet");
        set("server.port=0", "server.address=127.0.0.1", "server.shutdown=immediate");
        set("server.servlet.context-path=/shop", "cordon.dashboard.enabled=true", "cordon.dashboard.role=OPS");
        ConfigurableApplicationContext context =
                start(application(SpringDashboardTest.Security.class).web(WebApplicationType.SERVLET));
        WorkQueue queue = context.getBean(WorkQueue.class);
        String root = "http://127.0.0.1:%s/shop/cordon"
                .formatted(context.getEnvironment().getProperty("local.server.port"));
        ChromeDriver browser = chromium();
        try {
            browser.manage().timeouts().implicitlyWait(TIMEOUT);
            browser.executeCdpCommand("Network.enable", Map.of());
            browser.executeCdpCommand(
                    "Network.setExtraHTTPHeaders",
                    Map.of("headers", Map.of("Authorization", SpringDashboardTest.basic("ops"))));
            browser.executeCdpCommand(
                    "Network.emulateNetworkConditions",
                    Map.of("offline", false, "latency", 300, "downloadThroughput", -1, "uploadThroughput", -1));

            browser.get(root + "/enqueue");
            browser.findElement(By.name("kind")).sendKeys("report");
            browser.findElement(By.name("payloads")).sendKeys("{}");
            new Actions(browser, Duration.ZERO)
                    .click(browser.findElement(By.cssSelector("button.primary")))
                    .pause(150)
                    .click()
                    .perform();
            assertThat(browser.findElement(By.cssSelector("main .notice")).getText())
                    .startsWith("Enqueued task");
            assertThat(queue.tasks().count()).isEqualTo(1);

            browser.get(root + "/tasks?kind=report");
            browser.findElement(By.partialLinkText("Delete all")).click();
            browser.findElement(By.cssSelector("button.danger")).click();
            assertThat(browser.findElement(By.cssSelector("main .notice")).getText())
                    .isEqualTo("Deleted 1 task.");
            assertThat(browser.getCurrentUrl()).isEqualTo(root + "/tasks?kind=report");
        } finally {
            browser.quit();
        }
    }

    private static ChromeDriver chromium() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless",
                        "--window-size=1280,900",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        return new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
    }

    private static File onPath(String name) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> new File(folder, name))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(name + " is not on the path."));
    }
}
