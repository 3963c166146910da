package dev.cordon.console.web;

import dev.cordon.WaitReason;

import static java.util.stream.Collectors.toMap;

import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.operations.query.PayloadPreviews;
import dev.cordon.console.operations.query.TaskDetail;
import dev.cordon.console.operations.query.TaskQuery;
import dev.cordon.console.operations.query.TaskSearch;
import dev.cordon.console.text.InputParser;
import dev.cordon.console.web.http.DashboardRequest;
import dev.cordon.console.web.http.DashboardResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;

/** Renders the pages that show tasks: the list, one task, quarantine, and the confirmation of an action. */
record TaskPages(WorkQueue queue) {
    static final int PREVIEW_LENGTH = 120;

    private static final int PAGE_SIZE = 50;
    private static final int PAYLOAD_BYTES = 16 << 10;
    private static final Duration TIME_LIMIT = Duration.ofMillis(400);
    private static final List<String> FILTERS =
            List.of("id", "state", "kind", "queue", "schedule", "batch", "flowKey", "parent", "q", "suspects");

    static TaskQuery query(DashboardRequest request) {
        return new TaskQuery(
                request.field("id").map(InputParser::id).stream().toList(),
                request.field("state")
                        .map(state -> Set.of(InputParser.choice(TaskState.class, state)))
                        .orElse(Set.of()),
                request.field("kind").orElse(null),
                request.field("queue").orElse(null),
                request.rawField("schedule").orElse(null),
                request.rawField("batch").orElse(null),
                request.rawField("flowKey").orElse(null),
                request.field("q").orElse(null),
                request.field("suspects").isPresent(),
                request.field("parent").map(InputParser::id).orElse(null));
    }

    /** Returns the fields that {@link #query} reads, for links and forms to pass on. */
    static Map<String, String> filters(DashboardRequest request) {
        return FILTERS.stream()
                .filter(name -> request.rawField(name).isPresent())
                .collect(toMap(name -> name, request::required));
    }

    void addTo(Routes routes) {
        routes.get("/tasks", this::list);
    }

    DashboardResponse list(PageContext page) {
        TaskQuery query = query(page.request);
        Optional<TaskStatus> taskWithId = page.request
                .field("q")
                .filter(InputParser::isId)
                .map(InputParser::id)
                .flatMap(queue::find);
        if (taskWithId.isPresent() && page.request.required("q").strip().startsWith("#")) {
            return page.redirect("/tasks/" + taskWithId.get().id());
        }
        TaskSearch search =
                TaskSearch.of(queue, query, page.request.number("before", Long.MAX_VALUE), PAGE_SIZE, untilTimeLimit());
        return page.render(
                "tasks",
                Map.of(
                        "query",
                        query,
                        "filters",
                        filters(page.request),
                        "taskWithId",
                        taskWithId,
                        "search",
                        search,
                        "timedOut",
                        search.resumeBefore().isPresent() && search.tasks().size() < PAGE_SIZE,
                        "previews",
                        PayloadPreviews.ofTasks(queue, search.tasks(), PREVIEW_LENGTH)));
    }

    DashboardResponse show(PageContext page, long id) {
        TaskDetail detail = TaskDetail.of(queue, id, PAYLOAD_BYTES);
        return page.render("task", Map.of("detail", detail));
    }

    static LongPredicate untilTimeLimit() {
        long deadline = System.nanoTime() + TIME_LIMIT.toNanos();
        return unused -> System.nanoTime() - deadline < 0;
    }

    /** Returns the link to what a task waits for. */
    static String link(PageContext page, WaitReason.Subject subject) {
        return switch (subject.type()) {
            case TASK -> page.taskLink(Long.parseLong(subject.name()));
            case KIND -> page.link("/kinds", Map.of("name", subject.name()));
            case QUEUE -> page.link("/");
            case SCHEDULE -> page.link("/schedules", Map.of("q", subject.name()));
            case WORKER -> page.link("/workers");
        };
    }
}
