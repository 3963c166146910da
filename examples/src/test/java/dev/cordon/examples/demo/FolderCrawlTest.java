package dev.cordon.examples.demo;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.tuple;

import dev.cordon.SizeCap;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.examples.crawler.Crawl;
import dev.cordon.examples.crawler.Crawler;
import dev.cordon.examples.crawler.Fetch;
import dev.cordon.examples.crawler.Pages;
import dev.cordon.testkit.TestDatabase;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class FolderCrawlTest {
    private static final int PAGE_BYTES = 200;

    @TempDir
    Path folder;

    @Test
    void anUntidyFolderIsCrawledWithEachPageFetchedOnce() throws Exception {
        Files.writeString(folder.resolve("a, b+c #1.html"), "<title>Odd name</title><a href='sub'></a>");
        Files.writeString(folder.resolve("old.HTM"), "<meta charset=iso-8859-1><title>Café</title>", ISO_8859_1);
        Files.writeString(folder.resolve("wide.html"), "<title>Wide</title>", UTF_16);
        Files.writeString(folder.resolve("empty.html"), "");
        Files.write(folder.resolve("film.bin"), new byte[6 << 20]);
        Files.writeString(Files.createDirectory(folder.resolve("sub")).resolve("index.html"), """
                <title>Sub</title><a href='./'></a><a href='index.html?x'></a><a href='../a, b+c %231.html'></a>
                <a href='../film.bin'></a><a href='gone.html'></a>""");
        Site site = FolderSite.of(folder);

        try (TestDatabase database = TestDatabase.embedded();
                var connections = new DemoConnections(database.jdbcUrl());
                var server = new SiteServer(site)) {
            crawl(connections, server.url(site.start()), Fetch.KIND);

            assertThat(titles(connections)).containsExactlyInAnyOrder("Contents", "Odd name", "Café", "Wide", "Sub");
            assertThat(connections.queue.tasks().list(100))
                    .extracting(TaskStatus::uniqueKey)
                    .doesNotHaveDuplicates();
            assertThat(connections.queue.tasks().inState(TaskState.FAILED).list(100))
                    .extracting(Timeline::page, TaskStatus::attempts)
                    .containsExactlyInAnyOrder(tuple("/sub/gone.html", 1), tuple(site.hugePage(), 1));
        }
    }

    @Test
    void aSecondTickFetchesEachPageOnceMoreAndPicksUpAChange() throws Exception {
        Site site = siteOf("/a.html", "/b.html", "/c.html");
        write("a.html", "<title>A</title><a href='b.html'></a>");
        write("b.html", "<title>Old</title><a href='a.html'></a><a href='b.html'></a>");
        write("c.html", "<title>C</title><a href='a.html'></a><a href='b.html'></a>");

        try (TestDatabase database = TestDatabase.embedded();
                var connections = new DemoConnections(database.jdbcUrl());
                var server = new SiteServer(site)) {
            crawl(connections, server.url("/a.html"), Fetch.KIND);
            assertThat(titles(connections)).containsExactlyInAnyOrder("A", "Old");

            write("b.html", "<title>New</title><a href='a.html'></a><a href='c.html'></a>");
            crawl(connections, server.url("/a.html"), Fetch.KIND);

            assertThat(titles(connections)).containsExactlyInAnyOrder("A", "New", "C");
            assertThat(fetches(connections)).containsExactly("/a.html", "/b.html", "/a.html", "/b.html", "/c.html");
            assertThat(connections.queue.schedules().list("", 10)).hasSize(1);
        }
    }

    @Test
    void aQuarantinedPageGetsNoSecondTaskAndCarriesTheLatestCrawlOn() throws Exception {
        Site site = siteOf("/a.html", "/b.html", "/c.html");
        write("a.html", "<title>A</title><a href='b.html'></a>");
        write("b.html", "<title>B</title><a href='a.html'></a><a href='c.html'></a>");
        write("c.html", "<title>Old</title><a href='b.html'></a>");
        var strict = Fetch.KIND.poison(Fetch.KIND.poison().quarantineAfterFailures(1));

        try (TestDatabase database = TestDatabase.embedded();
                var connections = new DemoConnections(database.jdbcUrl());
                var server = new SiteServer(site)) {
            URI start = server.url("/a.html");
            crawl(connections, start, strict);
            Path aside = Files.move(folder.resolve("b.html"), folder.resolve("aside"));
            crawl(connections, start, strict);
            crawl(connections, start, strict);
            assertThat(fetches(connections))
                    .containsExactly("/a.html", "/b.html", "/c.html", "/a.html", "/b.html", "/a.html");

            Files.move(aside, folder.resolve("b.html"));
            write("c.html", "<title>New</title><a href='b.html'></a>");
            assertThat(connections
                            .queue
                            .tasks()
                            .inState(TaskState.QUARANTINED)
                            .release()
                            .count())
                    .isEqualTo(1);
            work(connections, strict);

            assertThat(titles(connections)).containsExactlyInAnyOrder("A", "B", "New");
            assertThat(fetches(connections)).hasSize(7).endsWith("/c.html");
        }
    }

    @Test
    void nothingOutsideTheFolderOrHiddenInItIsServed() throws IOException {
        Path outside = Files.writeString(folder.resolve("outside.html"), "outside");
        Path root = Files.createDirectory(folder.resolve("site"));
        Files.writeString(root.resolve("index.html"), "inside");
        Files.writeString(root.resolve(".hidden"), "hidden");
        Files.createSymbolicLink(root.resolve("link.html"), outside);
        Files.createSymbolicLink(root.resolve("up"), folder);

        try (var server = new SiteServer(FolderSite.of(root))) {
            assertThat(status(server, "index.html")).isEqualTo(200);
            for (String path :
                    new String[] {"../outside.html", "%2E%2E%2Foutside.html", "link.html", "up/outside.html", ".hidden"
                    }) {
                assertThat(status(server, path)).as(path).isEqualTo(404);
            }
        }
    }

    @Test
    void aFolderThatIsMissingOrHasNoHtmlIsRefused() throws IOException {
        Files.writeString(folder.resolve("notes.txt"), "notes");

        assertThatIOException().isThrownBy(() -> FolderSite.of(folder)).withMessageContaining("no readable .html");
        assertThatIOException()
                .isThrownBy(() -> FolderSite.of(folder.resolve("gone")))
                .withMessageContaining("not a folder");
    }

    private void write(String file, String html) throws IOException {
        Files.writeString(folder.resolve(file), html);
    }

    /** Pages that are read from the folder at each request. One that is missing breaks off its response. */
    private Site siteOf(String... paths) {
        Map<String, Resource> pages = new HashMap<>();
        for (String path : paths) {
            Path file = folder.resolve(path.substring(1));
            pages.put(
                    path,
                    new Resource(
                            true, PAGE_BYTES, out -> out.write(Arrays.copyOf(Files.readAllBytes(file), PAGE_BYTES))));
        }
        return new Site("a changing site", pages, paths[0], "", false);
    }

    private static void crawl(DemoConnections connections, URI start, TaskKind<Fetch> kind)
            throws InterruptedException {
        new Pages(connections.jdbi, connections.queue).createTables();
        connections.queue.schedules().trigger(Crawl.schedule(connections.queue, start));
        work(connections, kind);
    }

    private static void work(DemoConnections connections, TaskKind<Fetch> kind) throws InterruptedException {
        var pages = new Pages(connections.jdbi, connections.queue);
        var crawler = new Crawler(pages, SizeCap.defaults(), null);
        connections
                .queue
                .worker()
                .handle(Crawl.KIND, (crawl, run) -> pages.beginCrawl(crawl.start(), run))
                .handle(
                        kind.rateLimitPerKey(1000, Duration.ofSeconds(1)),
                        (fetch, run) -> crawler.visit(fetch.url(), run))
                .runUntilIdle();
    }

    private static List<String> fetches(DemoConnections connections) {
        return connections.queue.tasks().ofKind(Fetch.KIND.name()).list(100).stream()
                .map(Timeline::page)
                .toList();
    }

    private static List<String> titles(DemoConnections connections) {
        return connections.jdbi.withHandle(handle -> handle.select("SELECT title FROM page WHERE title <> ''")
                .mapTo(String.class)
                .list());
    }

    private static int status(SiteServer server, String rawPath) throws IOException {
        var connection = (HttpURLConnection)
                URI.create(server.url("/") + rawPath).toURL().openConnection();
        try {
            return connection.getResponseCode();
        } finally {
            connection.disconnect();
        }
    }
}
