package dev.cordon.examples.crawler;

import dev.cordon.Run;
import dev.cordon.WorkQueue;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/**
 * The pages seen so far, each with the last crawl that reached it. A crawl is known by its fire time.
 *
 * <p>A page's row and its task commit together, so a crawl enqueues each page once, wherever a worker dies. The unique
 * key turns away a page that is still unfinished from an earlier crawl, and that task serves the current crawl instead.
 * Both transactions lock their site first, so pages that link to each other cannot deadlock.
 */
public final class Pages {
    private final Jdbi jdbi;
    private final WorkQueue queue;

    public Pages(Jdbi jdbi, WorkQueue queue) {
        this.jdbi = jdbi;
        this.queue = queue;
    }

    public void createTables() {
        jdbi.useHandle(handle -> handle.execute("""
                CREATE TABLE IF NOT EXISTS site (host text PRIMARY KEY, crawl timestamptz NOT NULL);
                CREATE TABLE IF NOT EXISTS page (
                    url text PRIMARY KEY, crawl timestamptz NOT NULL, title text, fetched_at timestamptz)"""));
    }

    /** Handles a tick of the site's schedule. */
    public void beginCrawl(URI start, Run run) {
        Instant crawl = run.fireTime().orElseThrow();
        jdbi.useTransaction(handle -> {
            handle.execute(
                    "INSERT INTO site VALUES (?, ?) ON CONFLICT (host) DO UPDATE SET crawl = excluded.crawl",
                    start.getHost(),
                    crawl);
            discover(handle, List.of(start), crawl);
            run.within(handle.getConnection()).complete();
        });
    }

    void record(URI url, String title, List<URI> links, Run run) {
        jdbi.useTransaction(handle -> {
            Instant crawl = handle.select("SELECT crawl FROM site WHERE host = ? FOR UPDATE", url.getHost())
                    .mapTo(Instant.class)
                    .one();
            handle.createUpdate(
                            "UPDATE page SET crawl = :crawl, title = left(:title, 200), fetched_at = now() WHERE url = :url")
                    .bind("crawl", crawl)
                    .bind("title", title.replace("\0", "")) // PostgreSQL cannot store it.
                    .bind("url", url.toString())
                    .execute();
            discover(handle, links, crawl);
            // Frees the key with this commit. Any later, and it could turn the next crawl away from a finished page.
            run.within(handle.getConnection()).complete();
        });
    }

    private void discover(Handle handle, List<URI> links, Instant crawl) {
        List<URI> unseen = handle.createQuery("""
                        INSERT INTO page (url, crawl) SELECT unnest(:urls), :crawl
                        ON CONFLICT (url) DO UPDATE SET crawl = excluded.crawl WHERE page.crawl <> excluded.crawl
                        RETURNING url""")
                .bindArray(
                        "urls", String.class, links.stream().map(URI::toString).toList())
                .bind("crawl", crawl)
                .map(row -> URI.create(row.getColumn("url", String.class)))
                .list();
        queue.within(handle.getConnection())
                .enqueueAll(unseen.stream().map(Fetch::task).toList());
    }
}
