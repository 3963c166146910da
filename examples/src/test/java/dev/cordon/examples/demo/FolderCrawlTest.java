package dev.cordon.examples.demo;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.tuple;

import dev.cordon.SizeCap;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.examples.crawler.Crawler;
import dev.cordon.examples.crawler.Fetch;
import dev.cordon.examples.crawler.Pages;
import dev.cordon.testkit.TestDatabase;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class FolderCrawlTest {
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
                var stage = new Stage(database.jdbcUrl());
                var server = new SiteServer(site)) {
            var pages = new Pages(stage.jdbi, stage.queue);
            pages.createTable();
            pages.startAt(server.url(site.start()));
            var crawler = new Crawler(pages, SizeCap.defaults());

            stage.queue
                    .worker()
                    .handle(Fetch.KIND, (fetch, run) -> crawler.visit(fetch.url()))
                    .runUntilIdle();

            var titles = stage.jdbi.withHandle(handle -> handle.select("SELECT title FROM page WHERE title <> ''")
                    .mapTo(String.class)
                    .list());
            assertThat(titles).containsExactlyInAnyOrder("Contents", "Odd name", "Café", "Wide", "Sub");
            assertThat(stage.queue.tasks().list(100))
                    .extracting(TaskStatus::uniqueKey)
                    .doesNotHaveDuplicates();
            assertThat(stage.queue.tasks().inState(TaskState.FAILED).list(100))
                    .extracting(Timeline::page, TaskStatus::attempts)
                    .containsExactlyInAnyOrder(tuple("/sub/gone.html", 1), tuple(site.hugePage(), 1));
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
