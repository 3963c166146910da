package dev.cordon.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.cordon.Overview;
import dev.cordon.console.desk.Words;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One answer in the making, and what its templates need to know about the request. */
final class Page {
    private static final String NEWS = "cordon-news";
    private static final Pattern OWN_PATH = Pattern.compile("/(?:[a-z]+(?:/\\w+)?)?(?:\\?[\\w%&=+.*-]*)?");

    /** The build compiles the templates into this package. */
    private static final TemplateEngine TEMPLATES = TemplateEngine.createPrecompiled(
            null, ContentType.Html, Page.class.getClassLoader(), Page.class.getPackageName());

    final Request request;
    final Settings settings;
    private final Watch watch;
    private final String token;
    private Watch.@Nullable Reading reading;

    Page(Request request, Settings settings, Watch watch) {
        this.request = request;
        this.settings = settings;
        this.watch = watch;
        this.token = Guard.token(request).orElseGet(Guard::newToken);
    }

    Response render(String template, Map<String, ?> model) {
        overview();
        return render(200, template, model);
    }

    Response render(int status, String template, Map<String, ?> model) {
        Map<String, Object> parameters = new HashMap<>(model);
        parameters.put("page", this);
        StringOutput html = new StringOutput();
        TEMPLATES.render(template + ".jte", parameters, html);
        Response response = Response.of(status, "text/html", html.toString()).uncached();
        response = Guard.token(request).isPresent()
                ? response
                : response.with("Set-Cookie", request.setCookie(Guard.TOKEN, token));
        return news().isEmpty() ? response : response.with("Set-Cookie", request.setCookie(NEWS, "") + "; Max-Age=0");
    }

    /** It needs nothing from the database, which may be what has failed. */
    Response error(int status, String title, @Nullable String message) {
        return render(status, "error", Map.of("title", title, "message", Words.line(String.valueOf(message), 1000)));
    }

    Response redirect(String path) {
        return Response.text(303, "See other").with("Location", request.base() + path);
    }

    /** Goes back to where the form was, and tells the news there. */
    Response done(String news) {
        String encoded = Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(Words.line(news, 400).getBytes(UTF_8));
        return redirect(back()).with("Set-Cookie", request.setCookie(NEWS, encoded));
    }

    /** A refresh in the background leaves the news for the page that it is meant for. */
    Optional<String> news() {
        try {
            return request.cookie(NEWS)
                    .filter(news -> !news.isEmpty()
                            && request.header("X-Cordon-Refresh").isEmpty())
                    .map(news -> Words.line(new String(Base64.getUrlDecoder().decode(news), UTF_8)));
        } catch (IllegalArgumentException notOurs) {
            return Optional.empty();
        }
    }

    String back() {
        return request.field("back").filter(OWN_PATH.asMatchPredicate()).orElse("/");
    }

    /** This page, to come back to. */
    String here() {
        return request.path() + query(request.fields());
    }

    Overview overview() {
        return reading().overview();
    }

    /** For the frame around a page, which also has to stand when there is no overview. */
    Optional<Overview> overviewIfRead() {
        return Optional.ofNullable(reading).map(Watch.Reading::overview);
    }

    /** By the database's clock. */
    Instant now() {
        return reading().now();
    }

    String relative(Instant time) {
        return Words.relative(time, now());
    }

    boolean canChange() {
        return !settings.readOnly();
    }

    Map<String, String> hiddenFields() {
        Map<String, String> fields = new TreeMap<>(request.hiddenFields());
        fields.put(Guard.TOKEN, token);
        return fields;
    }

    String link(String path) {
        return request.base() + path;
    }

    String link(String path, Map<String, String> fields) {
        return link(path) + query(fields);
    }

    String task(long id) {
        return link("/tasks/" + id);
    }

    String asset(String name) {
        return link("/assets/" + name + "?" + Assets.VERSION);
    }

    /** A copy in which one field has another value. An empty one is left out of links. */
    static Map<String, String> with(Map<String, String> fields, String name, Object value) {
        Map<String, String> changed = new TreeMap<>(fields);
        changed.put(name, value.toString());
        return changed;
    }

    private static String query(Map<String, String> fields) {
        String query = new TreeMap<>(fields)
                .entrySet().stream()
                        .filter(field -> !field.getValue().isEmpty())
                        .map(field -> URLEncoder.encode(field.getKey(), UTF_8) + "="
                                + URLEncoder.encode(field.getValue(), UTF_8))
                        .collect(joining("&"));
        return query.isEmpty() ? "" : "?" + query;
    }

    private Watch.Reading reading() {
        if (reading == null) {
            reading = watch.reading();
        }
        return reading;
    }
}
