package dev.cordon.examples.crawler;

import dev.cordon.Task;
import dev.cordon.TaskKind;
import java.net.URI;
import java.time.Duration;

/** The task of fetching one page. */
public record Fetch(URI url) {
    /**
     * Limits the load on each host, however many workers there are. Hosts take turns, so a large site starves no small
     * one.
     */
    public static final TaskKind<Fetch> KIND = TaskKind.of("fetch", Fetch.class)
            .timeout(Duration.ofMinutes(2))
            .maxRunningPerKey(2)
            .rateLimitPerKey(Integer.getInteger("crawler.rate", 5), Duration.ofSeconds(1));

    /** The unique key also names the page in listings of tasks, which never read payloads. */
    static Task<Fetch> task(URI url) {
        return KIND.task(new Fetch(url)).uniqueBy(url.toString()).flowKey(url.getHost());
    }
}
