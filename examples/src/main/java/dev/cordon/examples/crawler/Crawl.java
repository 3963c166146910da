package dev.cordon.examples.crawler;

import dev.cordon.Schedule;
import dev.cordon.TaskKind;
import dev.cordon.WorkQueue;
import java.net.URI;
import java.time.Duration;

/** The recurring task of beginning a crawl of one site. */
public record Crawl(URI start) {
    public static final TaskKind<Crawl> KIND = TaskKind.of("crawl", Crawl.class);
    public static final Duration INTERVAL = Duration.ofHours(6);

    /**
     * Declares the site's schedule, and returns its name. Safe to repeat. Sites are spread over the interval, so trigger
     * the schedule if its first crawl cannot wait.
     */
    public static String schedule(WorkQueue queue, URI start) {
        String name = "site:" + start.getHost();
        queue.schedule(name, Schedule.every(INTERVAL).spreadOver(INTERVAL), KIND.task(new Crawl(start)));
        return name;
    }
}
