package dev.cordon.console.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import org.jsoup.Connection;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.FormElement;

/** Follows links and sends forms as a browser without JavaScript does. */
public final class HtmlClient {
    private final URI site;
    private final Connection session =
            Jsoup.newSession().ignoreHttpErrors(true).ignoreContentType(true).maxBodySize(0);

    public HtmlClient(URI site) {
        this.site = site;
    }

    public Connection request(String path) {
        return session.newRequest().url(site.resolve(path).toString());
    }

    public Document open(String path) throws IOException {
        Connection.Response response = request(path).execute();
        assertThat(response.statusCode()).as(path + ": " + response.body()).isEqualTo(200);
        return response.parse();
    }

    Document follow(Document page, String text) throws IOException {
        return open(page.expectFirst("a:containsOwn(" + text + ")").attr("href"));
    }

    /** Returns the request that the button would send. */
    public static Connection form(Document page, String button) {
        return ((FormElement) page.expectFirst("form:has(button:containsOwn(" + button + "))")).submit();
    }

    static Document press(Document page, String button) throws IOException {
        return form(page, button).execute().parse();
    }
}
