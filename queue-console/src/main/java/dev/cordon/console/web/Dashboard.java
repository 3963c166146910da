package dev.cordon.console.web;

import dev.cordon.StoreException;
import dev.cordon.WorkQueue;
import dev.cordon.console.operations.query.NotFoundException;
import dev.cordon.console.text.Formats;
import dev.cordon.console.web.http.DashboardRequest;
import dev.cordon.console.web.http.DashboardResponse;
import dev.cordon.console.web.http.DashboardSettings;
import dev.cordon.console.web.http.RequestGuard;
import dev.cordon.console.web.http.SentForms;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Routes each request that {@link RequestGuard} allows to its page or form handler. */
public final class Dashboard implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Dashboard.class);
    private static final Pattern TASK = Pattern.compile("/tasks/(\\d{1,18})");

    private final DashboardSettings settings;
    private final RequestGuard guard;
    private final OverviewCache overviews;
    private final TaskPages tasks;
    private final Routes routes = new Routes();
    private final SentForms sentForms = new SentForms(Duration.ofSeconds(10));
    private final TaskChangePages taskChanges;

    public Dashboard(WorkQueue queue, DashboardSettings settings, Map<String, Supplier<DashboardResponse>> extraPages) {
        this.settings = settings;
        this.guard = new RequestGuard(settings);
        this.overviews = new OverviewCache(queue);
        this.tasks = new TaskPages(queue);
        tasks.addTo(routes);
        new QueuePages(queue, overviews).addTo(routes);
        new QuarantinePage(queue).addTo(routes);
        new KindPages(queue).addTo(routes);
        this.taskChanges = new TaskChangePages(queue);
        taskChanges.addTo(routes);
        new FormHandlers(queue).addTo(routes);
        extraPages.forEach((path, response) -> routes.get(path, page -> response.get()));
        StaticAssets.ALL.forEach((path, asset) -> routes.get(path, page -> asset));
    }

    public DashboardResponse handle(DashboardRequest request) {
        return guard.refusal(request)
                .orElseGet(() -> serve(new PageContext(request, settings, overviews, taskChanges)));
    }

    private DashboardResponse serve(PageContext page) {
        return orErrorPage(page, page.isPost() ? this::changeOnce : this::show);
    }

    private DashboardResponse changeOnce(PageContext page) {
        return sentForms
                .once(page.request, () -> orErrorPage(page, this::change))
                .orElseGet(() -> page.redirectWithNotice("This form was sent before, so it did not act again."));
    }

    private static DashboardResponse orErrorPage(PageContext page, Function<PageContext, DashboardResponse> handler) {
        try {
            return handler.apply(page);
        } catch (NotFoundException e) {
            return page.error(404, "Not found", e.getMessage());
        } catch (IllegalArgumentException e) {
            return page.error(400, "That cannot be done", e.getMessage());
        } catch (StoreException e) {
            String outcome =
                    page.isPost() ? "It is not known whether the change was made. Check before you try again. " : "";
            return page.error(503, "The database did not answer", outcome + e.getMessage());
        } catch (RuntimeException e) {
            log.error("The dashboard could not serve {}", Formats.oneLine(page.request.path(), 200), e);
            return page.error(500, "Something went wrong", "The dashboard's log has the details.");
        }
    }

    private DashboardResponse show(PageContext page) {
        String path = page.request.path();
        if (path.isEmpty()) {
            return page.redirect("/");
        }
        Matcher task = TASK.matcher(path);
        if (task.matches()) {
            return tasks.show(page, Long.parseLong(task.group(1)));
        }
        return route(page, routes.pages, routes.changes, "POST");
    }

    private DashboardResponse change(PageContext page) {
        try {
            return route(page, routes.changes, routes.pages, "GET, HEAD");
        } finally {
            overviews.invalidate();
        }
    }

    private static DashboardResponse route(
            PageContext page,
            Map<String, Function<PageContext, DashboardResponse>> routes,
            Map<String, ?> otherMethodRoutes,
            String otherMethods) {
        Function<PageContext, DashboardResponse> route = routes.get(page.request.path());
        if (route != null) {
            return route.apply(page);
        }
        if (otherMethodRoutes.containsKey(page.request.path())) {
            return page.error(405, "Not allowed", "This address takes only " + otherMethods + ".")
                    .withHeader("Allow", otherMethods);
        }
        throw new NotFoundException("There is no such page.");
    }

    @Override
    public void close() {
        overviews.close();
    }
}
