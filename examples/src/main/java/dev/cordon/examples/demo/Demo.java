package dev.cordon.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cordon.testkit.TestDatabase;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What {@code ./demo} runs, once it has checked the options. */
public final class Demo {
    private static final int FAILED = 1;
    private static final int BAD_INPUT = 2;
    private static final int GENERATED_PAGES = 1500;

    private Demo() {}

    private interface Story {
        void tell(Stage stage, @Nullable Showing showing) throws IOException, InterruptedException;
    }

    /** Takes {@code audit}, {@code crawl}, or {@code crawl} and a folder. */
    public static void main(String[] arguments) {
        var screen = new Screen(new PrintStream(System.out, true, UTF_8), Boolean.getBoolean("demo.terminal"));
        Story story;
        try {
            story = story(arguments, screen);
        } catch (IOException e) {
            System.err.println("demo: " + Screen.printable(String.valueOf(e.getMessage())));
            System.exit(BAD_INPUT);
            return;
        }
        System.exit(tell(story, screen));
    }

    private static Story story(String[] arguments, Screen screen) throws IOException {
        if (arguments[0].equals("audit")) {
            return (stage, showing) -> {
                new AuditStory(stage, screen).tell();
                if (showing != null) {
                    showing.stayOpen();
                }
            };
        }
        Site site = arguments.length > 1 ? FolderSite.of(Path.of(arguments[1])) : GeneratedSite.of(GENERATED_PAGES);
        return (stage, showing) -> CrawlStory.tell(site, stage, screen, showing);
    }

    private static int tell(Story story, Screen screen) {
        var stop = new OrderlyStop();
        screen.say("Starting an embedded PostgreSQL.");
        try (TestDatabase database = stop.deferredDuring(TestDatabase::embedded);
                var stage = new Stage(database.jdbcUrl());
                Showing showing = Boolean.getBoolean("demo.dashboard") ? new Showing(stage, screen) : null) {
            story.tell(stage, showing);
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
        if (failure instanceof BrokenClaim claim) {
            ("demo failed: " + claim.getMessage())
                    .lines()
                    .map(Screen::printable)
                    .forEach(System.err::println);
        } else {
            failure.printStackTrace();
        }
    }
}
