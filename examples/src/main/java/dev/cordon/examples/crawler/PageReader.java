package dev.cordon.examples.crawler;

import dev.cordon.PermanentFailure;
import dev.cordon.SizeCap;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Optional;
import org.jsoup.nodes.Document;

/** Downloads and parses a page. This is the part that can fill a heap, so it is a static method that a sandbox can call. */
final class PageReader {
    // A redirect is treated as a link, so that it can neither leave the site nor fetch a page a second time.
    private static final HttpClient HTTP =
            HttpClient.newBuilder().followRedirects(HttpClient.Redirect.NEVER).build();

    record Request(URI url, long maxBytes) {}

    record Content(String title, List<URI> links) {}

    private PageReader() {}

    static Content read(Request request) throws IOException, InterruptedException {
        HttpResponse<byte[]> response =
                HTTP.send(HttpRequest.newBuilder(request.url()).build(), Html.bodyUpTo(SizeCap.of(request.maxBytes())));
        int status = response.statusCode();
        if (status >= 500 || status == 408 || status == 429) {
            throw new IOException("HTTP " + status);
        }
        if (status >= 400) {
            throw new PermanentFailure("HTTP " + status);
        }

        Optional<String> redirect = response.headers().firstValue("Location");
        if (status >= 300 && redirect.isPresent()) {
            return new Content("", Links.redirect(request.url(), redirect.get()));
        }
        if (!Html.isDeclaredBy(response.headers())) {
            return new Content("", List.of());
        }
        Document page = Html.parse(response);
        return new Content(page.title(), Links.in(page));
    }
}
