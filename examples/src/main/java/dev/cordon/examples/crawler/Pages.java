package dev.cordon.examples.crawler;

import dev.cordon.WorkQueue;
import java.net.URI;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/**
 * The pages seen so far. A page's row and its task commit together, so each page is enqueued exactly once, wherever a
 * worker dies. A unique key alone would not do that: it holds only while its task is unfinished.
 */
public final class Pages {
    private final Jdbi jdbi;
    private final WorkQueue queue;

    public Pages(Jdbi jdbi, WorkQueue queue) {
        this.jdbi = jdbi;
        this.queue = queue;
    }

    public void createTable() {
        jdbi.useHandle(handle -> handle.execute(
                "CREATE TABLE IF NOT EXISTS page (url text PRIMARY KEY, title text, fetched_at timestamptz)"));
    }

    /** Begins a crawl. */
    public void startAt(URI url) {
        jdbi.useTransaction(handle -> discover(handle, List.of(url)));
    }

    /** Safe to repeat, as it must be: a task runs at least once. */
    void record(URI url, String title, List<URI> links) {
        jdbi.useTransaction(handle -> {
            discover(handle, links);
            // Last, because others that link here wait for this row, and so we must no longer wait for theirs.
            handle.createUpdate("UPDATE page SET title = left(:title, 200), fetched_at = now() WHERE url = :url")
                    .bind("title", title.replace("\0", "")) // PostgreSQL cannot store it.
                    .bind("url", url.toString())
                    .execute();
        });
    }

    private void discover(Handle handle, List<URI> links) {
        // In order, so that two pages with the same new links cannot deadlock.
        List<URI> unseen = handle.createQuery("""
                        INSERT INTO page (url) SELECT url FROM unnest(:urls) AS url ORDER BY url
                        ON CONFLICT DO NOTHING RETURNING url""")
                .bindArray(
                        "urls", String.class, links.stream().map(URI::toString).toList())
                .map(row -> URI.create(row.getColumn("url", String.class)))
                .list();
        queue.within(handle.getConnection())
                .enqueueAll(unseen.stream().map(Fetch::task).toList());
    }
}
