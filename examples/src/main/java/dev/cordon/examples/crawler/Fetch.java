package dev.cordon.examples.crawler;

import dev.cordon.Task;
import dev.cordon.TaskKind;
import java.net.URI;
import java.time.Duration;

/** The task of fetching one page. */
public record Fetch(URI url) {
    public static final TaskKind<Fetch> KIND = TaskKind.of("fetch", Fetch.class).timeout(Duration.ofMinutes(2));

    /** The key also names the page in listings of tasks, which never read payloads. */
    static Task<Fetch> task(URI url) {
        return KIND.task(new Fetch(url)).uniqueBy(url.toString());
    }
}
