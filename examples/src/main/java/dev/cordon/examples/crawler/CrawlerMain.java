package dev.cordon.examples.crawler;

import com.zaxxer.hikari.HikariDataSource;
import dev.cordon.SizeCap;
import dev.cordon.WorkQueue;
import dev.cordon.micrometer.MicrometerMetrics;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.sandbox.Sandbox;
import java.io.IOException;
import org.jdbi.v3.core.Jdbi;

/** The worker process. Run it with {@code -XX:+ExitOnOutOfMemoryError}, under something that restarts it. */
public final class CrawlerMain {
    private static final int CONCURRENCY = 8;

    private CrawlerMain() {}

    /**
     * Takes a JDBC URL, the largest page to accept in bytes and, optionally, a port on which to serve metrics. With a heap size
     * in the system property {@code crawler.sandbox}, it reads pages in child JVMs that have that heap.
     */
    public static void main(String[] arguments) throws IOException {
        var pool = new HikariDataSource();
        pool.setJdbcUrl(arguments[0]);
        // One for each handler, and two that the worker keeps.
        pool.setMaximumPoolSize(CONCURRENCY + 2);

        PostgresQueue.Builder builder = PostgresQueue.builder(pool);
        if (arguments.length > 2) {
            builder.monitor(new MicrometerMetrics(MetricsServer.start(Integer.parseInt(arguments[2]))));
        }
        WorkQueue queue = builder.build();
        var pages = new Pages(Jdbi.create(pool), queue);
        String childHeap = System.getProperty("crawler.sandbox");
        Sandbox sandbox =
                childHeap == null ? null : Sandbox.builder().heap(childHeap).build();
        var crawler = new Crawler(pages, SizeCap.of(Long.parseLong(arguments[1])), sandbox);

        queue.worker()
                .concurrency(CONCURRENCY)
                .handle(Crawl.KIND, (crawl, run) -> pages.beginCrawl(crawl.start(), run))
                .handle(Fetch.KIND, (fetch, run) -> crawler.visit(fetch.url(), run))
                .start();
    }
}
