package dev.cordon.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.cordon.Overview;
import dev.cordon.console.operations.admin.TaskAction;
import dev.cordon.console.operations.query.TaskQuery;
import dev.cordon.console.text.Formats;
import dev.cordon.console.web.http.DashboardRequest;
import dev.cordon.console.web.http.DashboardResponse;
import dev.cordon.console.web.http.DashboardSettings;
import dev.cordon.console.web.http.RequestGuard;
import dev.cordon.console.web.http.SentForms;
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

/** Renders the response to one request, and gives the templates its links, form fields and overview. */
final class PageContext {
    private static final String NOTICE_COOKIE = "cordon-notice";
    private static final Pattern DASHBOARD_PATH =
            Pattern.compile("/(?:[a-z]+(?:/\\w+)?)?(?:\\?[\\w%&=+.*-]*)?(?:#[\\w%.*-]*)?");

    /** The build compiles the templates into this package. */
    private static final TemplateEngine TEMPLATES = TemplateEngine.createPrecompiled(
            null, ContentType.Html, PageContext.class.getClassLoader(), PageContext.class.getPackageName());

    final DashboardRequest request;
    final DashboardSettings settings;
    private final OverviewCache overviews;
    private final String csrfToken;
    private final String pageToken;
    private final TaskChangePages taskChanges;
    private OverviewCache.@Nullable Snapshot snapshot;

    PageContext(
            DashboardRequest request,
            DashboardSettings settings,
            OverviewCache overviews,
            TaskChangePages taskChanges) {
        this.request = request;
        this.settings = settings;
        this.overviews = overviews;
        this.csrfToken = RequestGuard.csrfToken(request).orElseGet(RequestGuard::newToken);
        // A refresh keeps the token, or one that came between the two clicks of a double click would make two forms.
        this.pageToken = RequestGuard.token(request, SentForms.PAGE_TOKEN)
                .filter(token -> isRefresh())
                .orElseGet(RequestGuard::newToken);
        this.taskChanges = taskChanges;
    }

    /** Returns the page that asks to confirm an action on the tasks of a query, which may be a list of ids. */
    DashboardResponse confirm(TaskAction action, TaskQuery query) {
        return taskChanges.confirm(this, action.change(), query);
    }

    boolean wouldChange(TaskAction action, long taskId) {
        return taskChanges.wouldChange(action, taskId);
    }

    boolean isPost() {
        return request.method().equals("POST");
    }

    private boolean isRefresh() {
        return request.header("X-Cordon-Refresh").isPresent();
    }

    DashboardResponse render(String template, Map<String, ?> model) {
        overview();
        return render(200, template, model);
    }

    DashboardResponse render(int status, String template, Map<String, ?> model) {
        Map<String, Object> parameters = new HashMap<>(model);
        parameters.put("page", this);
        StringOutput html = new StringOutput();
        TEMPLATES.render(template + ".jte", parameters, html);
        DashboardResponse response =
                DashboardResponse.of(status, "text/html", html.toString()).uncached();
        response = RequestGuard.csrfToken(request).isPresent()
                ? response
                : response.withHeader("Set-Cookie", request.setCookie(RequestGuard.CSRF_TOKEN, csrfToken));
        response = isRefresh()
                ? response
                : response.withHeader("Set-Cookie", request.setCookie(SentForms.PAGE_TOKEN, pageToken));
        return notice().isEmpty()
                ? response
                : response.withHeader("Set-Cookie", request.setCookie(NOTICE_COOKIE, "") + "; Max-Age=0");
    }

    /** Renders an error page without reading the database, which may be the cause of the error. */
    DashboardResponse error(int status, String title, @Nullable String message) {
        return render(
                status, "error", Map.of("title", title, "message", Formats.oneLine(String.valueOf(message), 1000)));
    }

    DashboardResponse redirect(String path) {
        return DashboardResponse.text(303, "See other").withHeader("Location", request.base() + path);
    }

    /** Redirects to the page that the form was on, which then shows the notice once. */
    DashboardResponse redirectWithNotice(String notice) {
        String encoded = Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(Formats.oneLine(notice, 700).getBytes(UTF_8));
        return redirect(returnPath()).withHeader("Set-Cookie", request.setCookie(NOTICE_COOKIE, encoded));
    }

    /**
     * Returns the notice to show. A background refresh gets none, so that it does not consume a notice meant for
     * another page.
     */
    Optional<String> notice() {
        try {
            return request.cookie(NOTICE_COOKIE)
                    .filter(notice -> !notice.isEmpty() && !isRefresh())
                    .map(notice ->
                            Formats.oneLine(new String(Base64.getUrlDecoder().decode(notice), UTF_8)));
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }

    String returnPath() {
        return returnPath("/");
    }

    /** Returns where an action leads back to: the field {@code back}, or else the page that linked to this one. */
    String returnPath(String fallback) {
        return request.field("back")
                .or(this::linkingPage)
                .filter(DASHBOARD_PATH.asMatchPredicate())
                .orElse(fallback);
    }

    private Optional<String> linkingPage() {
        String root = request.header("Host").orElse("") + request.base();
        return request.header("Referer")
                .map(url -> url.replaceFirst("^https?://", ""))
                .filter(url -> !isPost() && url.startsWith(root + "/"))
                .map(url -> url.substring(root.length()))
                .filter(path -> !path.startsWith(request.path()));
    }

    /** Returns this page's path and query, with the id of the row to return to unless that is empty. */
    String currentPath(String row) {
        return currentPath()
                + (row.isEmpty() ? "" : "#" + URLEncoder.encode(row, UTF_8).replace("+", "%20"));
    }

    /** Returns this page's path and query, for a form to return to. */
    String currentPath() {
        return request.path() + queryString(request.fields());
    }

    Overview overview() {
        return snapshot().overview();
    }

    /**
     * Returns the overview only if it has been read already. The layout uses this, since it must also render when the
     * database is down.
     */
    Optional<Overview> overviewIfRead() {
        return Optional.ofNullable(snapshot).map(OverviewCache.Snapshot::overview);
    }

    /** Returns the current time by the database's clock. */
    Instant now() {
        return snapshot().now();
    }

    String relative(Instant time) {
        return Formats.relative(time, now());
    }

    boolean canChange() {
        return !settings.readOnly();
    }

    Map<String, String> hiddenFields() {
        Map<String, String> fields = new TreeMap<>(request.hiddenFields());
        fields.put(RequestGuard.CSRF_TOKEN, csrfToken);
        fields.put(SentForms.PAGE_TOKEN, pageToken);
        return fields;
    }

    String link(String path) {
        return request.base() + path;
    }

    String link(String path, Map<String, String> fields) {
        return link(path) + queryString(fields);
    }

    String taskLink(long id) {
        return link("/tasks/" + id);
    }

    String assetLink(String name) {
        return link("/assets/" + name + "?" + StaticAssets.VERSION);
    }

    /** Returns a copy of the fields with one value set. Links leave out fields whose value is empty. */
    static Map<String, String> withField(Map<String, String> fields, String name, Object value) {
        Map<String, String> changed = new TreeMap<>(fields);
        changed.put(name, value.toString());
        return changed;
    }

    private static String queryString(Map<String, String> fields) {
        String query = new TreeMap<>(fields)
                .entrySet().stream()
                        .filter(field -> !field.getValue().isEmpty())
                        .map(field -> URLEncoder.encode(field.getKey(), UTF_8) + "="
                                + URLEncoder.encode(field.getValue(), UTF_8))
                        .collect(joining("&"));
        return query.isEmpty() ? "" : "?" + query;
    }

    private OverviewCache.Snapshot snapshot() {
        if (snapshot == null) {
            snapshot = overviews.snapshot();
        }
        return snapshot;
    }
}
