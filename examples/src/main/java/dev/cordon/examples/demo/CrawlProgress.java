package dev.cordon.examples.demo;

import static dev.cordon.TaskState.DELAYED;
import static dev.cordon.TaskState.READY;
import static dev.cordon.TaskState.RUNNING;
import static dev.cordon.TaskState.SUCCEEDED;

import dev.cordon.KindStatus;
import dev.cordon.ScheduleStatus;
import dev.cordon.WorkQueue;
import dev.cordon.examples.crawler.Fetch;
import dev.cordon.testkit.Supervisor;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/** Follows a crawl on the screen until it can go no further. */
final class CrawlProgress {
    private static final Duration REFRESH = Duration.ofMillis(250);
    private static final Duration STALL = Duration.ofSeconds(60);
    private static final int LOG_LINES_SHOWN = 20;

    private final String schedule;
    private final DemoConnections connections;
    private final WorkQueue queue;
    private final Screen screen;
    private final Timeline timeline;

    CrawlProgress(String schedule, DemoConnections connections, Screen screen) {
        this.schedule = schedule;
        this.connections = connections;
        this.queue = connections.queue;
        this.screen = screen;
        this.timeline = new Timeline(queue, screen);
    }

    /** Returns when no work is left, or when so many pages have killed the worker that Cordon holds the whole kind. */
    void follow(Supervisor worker) throws InterruptedException {
        long steps = -1;
        Instant lastStep = Instant.now();
        while (true) {
            boolean begun = queue.schedules()
                    .find(schedule)
                    .flatMap(ScheduleStatus::lastFireTime)
                    .isPresent();
            long left = queue.tasks().inState(READY, DELAYED, RUNNING).count();
            boolean over = (begun && left == 0) || isKindHeld();
            timeline.catchUp();
            if (over) {
                return;
            }
            long done =
                    queue.tasks().ofKind(Fetch.KIND.name()).inState(SUCCEEDED).count();
            screen.progress(String.format(Locale.ROOT, "%,d fetched, %,d to go", done, left), latestTitle());

            long stepsNow = queue.tasks().count() - left + worker.exitCodes().size();
            if (stepsNow != steps) {
                steps = stepsNow;
                lastStep = Instant.now();
            }
            if (!worker.isRunning() || worker.exitCodes().contains(1)) {
                throw failure("The worker cannot run; its exit codes were " + worker.exitCodes(), worker);
            }
            if (Instant.now().isAfter(lastStep.plus(STALL))) {
                throw failure("No task has ended for " + STALL.toSeconds() + " s", worker);
            }
            Thread.sleep(REFRESH.toMillis());
        }
    }

    boolean isKindHeld() {
        return queue.kinds().stream().anyMatch(kind -> kind.state() == KindStatus.State.HELD);
    }

    private String latestTitle() {
        return connections.jdbi.withHandle(
                handle -> handle.select("SELECT title FROM page WHERE title <> '' ORDER BY fetched_at DESC LIMIT 1")
                        .mapTo(String.class)
                        .findOne()
                        .orElse(""));
    }

    private static CheckFailure failure(String reason, Supervisor worker) {
        List<String> log = worker.output().lines().toList();
        List<String> end = log.subList(Math.max(0, log.size() - LOG_LINES_SHOWN), log.size());
        return new CheckFailure(reason + ". The worker's log ends:\n" + String.join("\n", end));
    }
}
