package dev.cordon.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cordon.testkit.TestDatabase;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The main class of {@code ./demo}, which has already checked the options. */
public final class Demo {
    private static final int FAILED = 1;
    private static final int BAD_INPUT = 2;
    private static final int GENERATED_PAGES = 1500;

    private Demo() {}

    private interface DemoSteps {
        void run(DemoConnections connections, @Nullable DemoDashboard dashboard)
                throws IOException, InterruptedException;
    }

    /** Takes {@code audit}, {@code crawl}, or {@code crawl} and a folder. */
    public static void main(String[] arguments) {
        var screen = new Screen(new PrintStream(System.out, true, UTF_8), Boolean.getBoolean("demo.terminal"));
        DemoSteps demo;
        try {
            demo = demo(arguments, screen);
        } catch (IOException e) {
            System.err.println("demo: " + Screen.printable(String.valueOf(e.getMessage())));
            System.exit(BAD_INPUT);
            return;
        }
        System.exit(run(demo, screen));
    }

    private static DemoSteps demo(String[] arguments, Screen screen) throws IOException {
        if (arguments[0].equals("audit")) {
            return (connections, dashboard) -> {
                new AuditDemo(connections, screen).run();
                if (dashboard != null) {
                    dashboard.stayOpen();
                }
            };
        }
        Site site = arguments.length > 1 ? FolderSite.of(Path.of(arguments[1])) : GeneratedSite.of(GENERATED_PAGES);
        return (connections, dashboard) -> CrawlDemo.run(site, connections, screen, dashboard);
    }

    private static int run(DemoSteps demo, Screen screen) {
        var stop = new OrderlyStop();
        screen.say("Starting an embedded PostgreSQL.");
        try (TestDatabase database = stop.deferredDuring(TestDatabase::embedded);
                var connections = new DemoConnections(database.jdbcUrl());
                DemoDashboard dashboard =
                        Boolean.getBoolean("demo.dashboard") ? new DemoDashboard(connections, screen) : null) {
            demo.run(connections, dashboard);
            return 0;
        } catch (IOException | InterruptedException | RuntimeException e) {
            screen.clearProgress();
            if (!stop.isRequested()) {
                report(e);
            }
            return FAILED;
        } finally {
            stop.cleanedUp();
        }
    }

    private static void report(Exception failure) {
        if (failure instanceof CheckFailure check) {
            ("demo failed: " + check.getMessage())
                    .lines()
                    .map(Screen::printable)
                    .forEach(System.err::println);
        } else {
            failure.printStackTrace();
        }
    }
}
