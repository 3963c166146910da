package dev.cordon.manual;

import dev.cordon.TaskKind;
import dev.cordon.WorkQueue;
import dev.cordon.postgres.PostgresQueue;
import java.time.Duration;
import javax.sql.DataSource;

/** For README.md. */
class ReadmeSnippets {
    void firstExample(DataSource dataSource, Snippets.Crawler crawler) {
        record Fetch(String url) {}

        TaskKind<Fetch> fetch = TaskKind.of("fetch", Fetch.class).timeout(Duration.ofMinutes(2));

        WorkQueue queue = PostgresQueue.builder(dataSource).build(); // creates its tables
        queue.enqueue(fetch.task(new Fetch("https://example.org/")));

        queue.worker()
                .concurrency(8)
                .handle(fetch, (page, run) -> crawler.visit(page.url())) // return to succeed, throw to retry
                .start();
    }
}
