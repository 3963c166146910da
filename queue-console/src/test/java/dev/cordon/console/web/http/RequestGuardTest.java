package dev.cordon.console.web.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.TaskState;
import dev.cordon.console.DashboardOptions;
import dev.cordon.console.DashboardServlet;
import dev.cordon.console.web.DashboardFixture;
import dev.cordon.console.web.HtmlClient;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jsoup.Connection;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RequestGuardTest {
    private final DashboardFixture fixture = new DashboardFixture();

    @AfterEach
    void close() {
        fixture.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.0.0.0", "::", "192.0.2.1"})
    void anAddressOtherThanLoopbackNeedsAPassword(String literal) {
        InetSocketAddress address = new InetSocketAddress(literal, 0);

        assertThatThrownBy(() -> new DashboardSettings("", false, null, List.of()).requireSafeOn(address))
                .hasMessageContaining("PASSWORD");
        new DashboardSettings("", false, "secret", List.of()).requireSafeOn(address);
    }

    @Test
    void aServletNeedsARoleOrAPasswordAndNeitherMayBeEmpty() {
        DashboardOptions open = DashboardOptions.defaults();

        assertThatThrownBy(() -> new DashboardServlet(fixture.queue, open))
                .hasMessageContaining("a role or a password");
        assertThatThrownBy(() -> new DashboardServlet(fixture.queue, open, " ", request -> Map.of()))
                .hasMessageContaining("a role or a password");
        assertThatThrownBy(() -> open.password("")).hasMessageContaining("is empty");
        assertThat(open.password("hunter2").toString()).doesNotContain("hunter2");
    }

    @Test
    void withAPasswordNothingIsServedWithoutIt() throws IOException {
        HtmlClient client =
                new HtmlClient(fixture.serve(DashboardOptions.defaults().password("sé:cret")));

        for (String path : List.of("/", "/metrics", "/tasks/1", "/nowhere")) {
            assertThat(status(client.request(path))).isEqualTo(401);
        }
        assertThat(status(client.request("/").header("Authorization", basic("me:cret"))))
                .isEqualTo(401);
        assertThat(status(client.request("/").header("Authorization", "Basic ???")))
                .isEqualTo(401);
        assertThat(status(client.request("/").header("Authorization", basic("me:sé:cret"))))
                .isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource({
        "localhost:1, 200",
        "[::1]:80, 200",
        "Queue.Example, 200",
        "other.example, 403",
        "localhost.example, 403",
        "192.0.2.1, 403",
        "'', 403"
    })
    void onlyItsOwnHostNamesAreServed(String host, int status) throws IOException {
        URI site = fixture.serve(DashboardOptions.defaults().allowedHosts(List.of("https://queue.example/")));

        try (Socket socket = new Socket(site.getHost(), site.getPort())) {
            socket.getOutputStream()
                    .write(("GET /deaths HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n").getBytes(UTF_8));
            assertThat(socket.getInputStream()).asString(UTF_8).startsWith("HTTP/1.1 " + status);
        }
    }

    @Test
    void aChangeNeedsAPostWithThisBrowsersTokenFromThisOrigin() throws IOException {
        URI site = fixture.serve(DashboardOptions.defaults());
        Document page = new HtmlClient(site).open("/quarantine");
        Connection forged = HtmlClient.form(page, "Release");
        forged.data(RequestGuard.CSRF_TOKEN).value(RequestGuard.newToken());
        Connection cookieless = new HtmlClient(site)
                .request("/tasks/change")
                .data(HtmlClient.form(page, "Release").request().data())
                .method(Connection.Method.POST);

        assertThat(status(forged)).isEqualTo(403);
        assertThat(status(cookieless)).isEqualTo(403);
        assertThat(status(HtmlClient.form(page, "Release").method(Connection.Method.GET)))
                .isEqualTo(405);
        assertThat(status(HtmlClient.form(page, "Release").header("Sec-Fetch-Site", "same-site")))
                .isEqualTo(403);
        assertThat(status(HtmlClient.form(page, "Release").header("Origin", "http://127.0.0.1:1")))
                .isEqualTo(403);
        assertThat(fixture.state(fixture.killer)).isEqualTo(TaskState.QUARANTINED);

        assertThat(status(HtmlClient.form(page, "Release").header("Origin", "http://" + site.getAuthority())))
                .isEqualTo(200);
        assertThat(fixture.state(fixture.killer)).isEqualTo(TaskState.READY);
    }

    @Test
    void aFormLeadsBackToTheDashboardAlone() throws IOException {
        Connection form = HtmlClient.form(
                new HtmlClient(fixture.serve(DashboardOptions.defaults())).open("/quarantine"), "Release");
        form.data("back").value("//other.example/");

        assertThat(form.followRedirects(false).execute().header("Location")).isEqualTo("/");
    }

    @Test
    void readOnlyShowsNoButtonsAndRefusesAValidForm() throws IOException {
        URI readOnly = fixture.serve(DashboardOptions.defaults().readOnly(true));
        Document open = new HtmlClient(fixture.serve(DashboardOptions.defaults())).open("/quarantine");

        Connection.Response response =
                HtmlClient.form(open, "Release").url(readOnly + "tasks/change").execute();

        assertThat(response.body()).contains("read-only");
        assertThat(fixture.state(fixture.killer)).isEqualTo(TaskState.QUARANTINED);
        fixture.blockAKey();
        for (String path : fixture.pages()) {
            assertThat(new HtmlClient(readOnly).open(path).select("form[method=post] button"))
                    .as(path)
                    .isEmpty();
        }
    }

    private static int status(Connection request) throws IOException {
        return request.execute().statusCode();
    }

    private static String basic(String pair) {
        return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
    }
}
