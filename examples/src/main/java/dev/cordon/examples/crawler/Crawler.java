package dev.cordon.examples.crawler;

import dev.cordon.PermanentFailure;
import dev.cordon.Run;
import dev.cordon.SizeCap;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Optional;
import org.jsoup.nodes.Document;

/** Visits a page: stores its title, and enqueues the pages of the same site that it links to. */
public final class Crawler {
    // A redirect is treated as a link, so that it can neither leave the site nor fetch a page a second time.
    private final HttpClient http =
            HttpClient.newBuilder().followRedirects(HttpClient.Redirect.NEVER).build();

    private final Pages pages;
    private final SizeCap cap;

    public Crawler(Pages pages, SizeCap cap) {
        this.pages = pages;
        this.cap = cap;
    }

    /** A page over the cap, or one that the server refuses, fails its task for good. Other failures are retried. */
    public void visit(URI url, Run run) throws IOException, InterruptedException {
        HttpResponse<byte[]> response = http.send(HttpRequest.newBuilder(url).build(), Html.bodyUpTo(cap));
        int status = response.statusCode();
        if (status >= 500 || status == 408 || status == 429) {
            throw new IOException("HTTP " + status);
        }
        if (status >= 400) {
            throw new PermanentFailure("HTTP " + status);
        }

        Optional<String> redirect = response.headers().firstValue("Location");
        if (status >= 300 && redirect.isPresent()) {
            pages.record(url, "", Links.redirect(url, redirect.get()), run);
        } else if (Html.isDeclaredBy(response.headers())) {
            Document page = Html.parse(response);
            pages.record(url, page.title(), Links.in(page), run);
        } else {
            pages.record(url, "", List.of(), run);
        }
    }
}
