package dev.cordon.console.web;

import static java.util.stream.Collectors.toMap;

import dev.cordon.StepStatus;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WaitReason;
import dev.cordon.WorkQueue;
import dev.cordon.console.operations.admin.SignalSender;
import dev.cordon.console.operations.query.NotFoundException;
import dev.cordon.console.operations.query.PayloadPreviews;
import dev.cordon.console.operations.query.ShownValue;
import dev.cordon.console.operations.query.TaskDetail;
import dev.cordon.console.operations.query.TaskQuery;
import dev.cordon.console.operations.query.TaskSearch;
import dev.cordon.console.operations.query.TaskWaits;
import dev.cordon.console.operations.query.TaskWork;
import dev.cordon.console.text.Formats;
import dev.cordon.console.text.InputParser;
import dev.cordon.console.web.http.DashboardRequest;
import dev.cordon.console.web.http.DashboardResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Renders the pages that show tasks: the list, one task, and the form that sends it a signal. */
record TaskPages(WorkQueue queue) {
    static final int PREVIEW_LENGTH = 120;
    static final int PAYLOAD_BYTES = 16 << 10;

    private static final int PAGE_SIZE = 50;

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

    /** Returns the fields from which {@link #query} reads this query. Several ids or states are left out. */
    static Map<String, String> filters(TaskQuery query) {
        Map<String, String> fields = new TreeMap<>();
        BiConsumer<String, @Nullable Object> put =
                (name, value) -> fields.compute(name, (key, old) -> value == null ? null : value.toString());
        put.accept("id", query.ids().size() == 1 ? query.ids().get(0) : null);
        put.accept(
                "state",
                query.states().size() == 1
                        ? Formats.label(query.states().iterator().next())
                        : null);
        put.accept("kind", query.kind());
        put.accept("queue", query.queue());
        put.accept("schedule", query.schedule());
        put.accept("batch", query.batch());
        put.accept("flowKey", query.flowKey());
        put.accept("parent", query.parent());
        put.accept("q", query.text());
        put.accept("suspects", query.suspects() ? "on" : null);
        return fields;
    }

    void addTo(Routes routes) {
        routes.get("/tasks", this::list);
        routes.get("/tasks/signal", page -> signalForm(page, 200, ""));
        routes.post("/tasks/signal", this::signal);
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
        TaskSearch search = search(page.request, query);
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
                        "waits",
                        TaskWaits.of(queue, search.tasks()),
                        "previews",
                        PayloadPreviews.ofTasks(queue, search.tasks(), PREVIEW_LENGTH)));
    }

    /** A search that goes on with {@code more} may rightly find nothing, so it does not turn back to the previous page. */
    private TaskSearch search(DashboardRequest request, TaskQuery query) {
        if (request.field("after").isPresent()) {
            return TaskSearch.above(queue, query, request.number("after", 0), PAGE_SIZE, TimeLimit.fromNow());
        }
        long before = request.number("before", Long.MAX_VALUE);
        return request.field("more").isPresent()
                ? TaskSearch.of(queue, query, before, PAGE_SIZE, TimeLimit.fromNow())
                : TaskSearch.orPrevious(queue, query, before, PAGE_SIZE, TimeLimit.fromNow());
    }

    DashboardResponse show(PageContext page, long id) {
        TaskDetail detail = TaskDetail.of(queue, id, PAYLOAD_BYTES);
        Optional<ShownValue> stepValue = page.request
                .rawField("step")
                .flatMap(step -> TaskWork.stepValue(queue, id, step))
                .map(value -> ShownValue.of(value, PAYLOAD_BYTES));
        return page.render(
                "task", Map.of("detail", detail, "work", TaskWork.of(queue, detail.task()), "stepValue", stepValue));
    }

    /** Invalid input shows the form again with its values, so that nothing typed is lost. */
    private DashboardResponse signal(PageContext page) {
        DashboardRequest request = page.request;
        try {
            return page.redirectWithNotice(SignalSender.send(
                    queue,
                    InputParser.id(request.required("id")),
                    request.required("name"),
                    request.field("value").orElse("")));
        } catch (IllegalArgumentException e) {
            return signalForm(page, 400, Formats.oneLine(String.valueOf(e.getMessage())));
        }
    }

    private DashboardResponse signalForm(PageContext page, int status, String error) {
        long id = InputParser.id(page.request.required("id"));
        TaskStatus task = queue.find(id).orElseThrow(() -> NotFoundException.task(id));
        page.overview();
        return page.render(status, "signal", Map.of("task", task, "error", error));
    }

    /** Returns the links of those of {@link TaskDetail#facts} that have one, by label. */
    static Map<String, String> factLinks(PageContext page, TaskStatus task) {
        Map<String, String> links = new HashMap<>();
        links.put("Kind", page.link("/kinds", Map.of("name", task.kind())));
        links.put("Queue", page.link("/tasks", Map.of("queue", task.queue())));
        task.worker().ifPresent(name -> links.put("Worker", page.link("/workers", Map.of("q", name))));
        task.flowKey()
                .ifPresent(key ->
                        links.put("Flow key", page.link("/tasks", Map.of("kind", task.kind(), "flowKey", key))));
        task.batch().ifPresent(name -> links.put("Batch", page.link("/batches", Map.of("name", name))));
        task.schedule().ifPresent(name -> links.put("Schedule", page.link("/schedules", Map.of("q", name))));
        task.parent().ifPresent(parent -> links.put("Parent", page.taskLink(parent)));
        return links;
    }

    /** Returns the link to what a task waits for. */
    static String link(PageContext page, WaitReason.Subject subject) {
        return switch (subject.type()) {
            case TASK -> page.taskLink(Long.parseLong(subject.name()));
            case KIND -> page.link("/kinds", Map.of("name", subject.name()));

            case SCHEDULE -> page.link("/schedules", Map.of("q", subject.name()));
            case QUEUE, WORKER -> page.link("/workers", Map.of("q", subject.name()));
        };
    }

    static String colorClass(StepStatus step) {
        return switch (step.state()) {
            case DONE -> "good";
            case RUNNING -> "active";
            case WAITING -> "info";
            case FAILED -> "bad";
            case INTERRUPTED -> step.type() == StepStatus.Type.WORK ? "bad" : "neutral";
        };
    }
}
