package dev.cordon.examples.crawler;

import com.zaxxer.hikari.HikariDataSource;
import dev.cordon.SizeCap;
import dev.cordon.WorkQueue;
import dev.cordon.postgres.PostgresQueue;
import org.jdbi.v3.core.Jdbi;

/** The worker process. Run it with {@code -XX:+ExitOnOutOfMemoryError}, under something that restarts it. */
public final class CrawlerMain {
    private static final int CONCURRENCY = 8;

    private CrawlerMain() {}

    /** Takes a JDBC URL and the largest page to accept, in bytes. */
    public static void main(String[] arguments) {
        var pool = new HikariDataSource();
        pool.setJdbcUrl(arguments[0]);
        // One for each handler, and two that the worker keeps.
        pool.setMaximumPoolSize(CONCURRENCY + 2);

        WorkQueue queue = PostgresQueue.builder(pool).build();
        var pages = new Pages(Jdbi.create(pool), queue);
        var crawler = new Crawler(pages, SizeCap.of(Long.parseLong(arguments[1])));

        queue.worker()
                .concurrency(CONCURRENCY)
                .handle(Crawl.KIND, (crawl, run) -> pages.beginCrawl(crawl.start(), run))
                .handle(Fetch.KIND, (fetch, run) -> crawler.visit(fetch.url(), run))
                .start();
    }
}
