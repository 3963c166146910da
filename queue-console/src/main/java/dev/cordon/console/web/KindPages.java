package dev.cordon.console.web;

import dev.cordon.ErrorGroups;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.console.operations.kind.ErrorQuery;
import dev.cordon.console.operations.kind.KindDetail;
import dev.cordon.console.operations.kind.KindSearch;
import dev.cordon.console.operations.kind.KindSummary;
import dev.cordon.console.operations.query.TaskQuery;
import dev.cordon.console.text.InputParser;
import dev.cordon.console.web.http.DashboardRequest;
import dev.cordon.console.web.http.DashboardResponse;
import java.time.Duration;
import java.util.Map;

/** Renders the list of kinds, the page of one kind, and the errors grouped by cause. */
record KindPages(WorkQueue queue) {
    private static final int PAGE_SIZE = 50;

    void addTo(Routes routes) {
        routes.get(
                "/kinds",
                page -> page.request.field("name").map(name -> kind(page, name)).orElseGet(() -> kinds(page)));
        routes.get("/errors", this::errors);
        routes.get("/errors/confirm", this::confirm);
    }

    private DashboardResponse kinds(PageContext page) {
        var kinds = new KindSearch(PagedList.search(page)).kinds(KindSummary.all(queue, page.overview()));
        return page.render("kinds", Map.of("kinds", PagedList.of(page, "skip", PAGE_SIZE, kinds)));
    }

    private DashboardResponse kind(PageContext page, String name) {
        Duration window =
                page.request.field("window").map(InputParser::duration).orElse(KindDetail.DEFAULT_WINDOW);
        return page.render("kind", Map.of("detail", KindDetail.read(queue, page.overview(), name, window)));
    }

    private DashboardResponse errors(PageContext page) {
        ErrorQuery query = query(page.request);
        ErrorGroups errors = query.group(queue, ErrorQuery.LIMIT);
        var groups = new KindSearch(PagedList.search(page)).causes(errors);
        return page.render(
                "errors",
                Map.of(
                        "query", query,
                        "summary", query.summary(errors, ErrorQuery.LIMIT),
                        "groups", PagedList.of(page, "skip", PAGE_SIZE, groups)));
    }

    private DashboardResponse confirm(PageContext page) {
        ErrorQuery query = query(page.request);
        TaskQuery tasks = query.tasksOf(query.group(queue, ErrorQuery.LIMIT), page.request.required("cause"));
        return page.confirm(query.action(), tasks);
    }

    private static ErrorQuery query(DashboardRequest request) {
        return new ErrorQuery(
                request.field("state")
                        .map(state -> InputParser.choice(TaskState.class, state))
                        .orElse(TaskState.FAILED),
                request.field("kind").orElse(null),
                request.field("queue").orElse(null));
    }
}
