package dev.cordon.manual;

import dev.cordon.Handler;
import dev.cordon.TaskKind;
import dev.cordon.WorkQueue;
import dev.cordon.testkit.TestQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The application that the manual's snippets take for granted. */
abstract class Snippets {
    record Fetch(String url) {}

    record Report(String title) {}

    static final TaskKind<Fetch> FETCH = TaskKind.of("fetch", Fetch.class);
    static final TaskKind<Report> REPORT = TaskKind.of("report", Report.class);

    final TestQueue test = TestQueue.inMemory();
    final WorkQueue queue = test;
    final Instant tomorrow = test.now().plus(Duration.ofDays(1));
    final Fetch homePage = new Fetch("https://example.org/");
    final Fetch hugePage = new Fetch("https://example.org/huge");
    final Report report = new Report("Daily");
    final Crawler crawler = new Crawler();
    final Handler<Fetch> handler = (fetch, run) -> crawler.visit(fetch.url());

    static final class Crawler {
        final List<String> visited = new ArrayList<>();

        void visit(String url) {
            visited.add(url);
        }
    }
}
