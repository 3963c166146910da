package dev.cordon.console.web;

import static java.util.stream.Collectors.toMap;

import dev.cordon.Death;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.desk.Action;
import dev.cordon.console.desk.Blockers;
import dev.cordon.console.desk.BulkChange;
import dev.cordon.console.desk.Dossier;
import dev.cordon.console.desk.Search;
import dev.cordon.console.desk.TaskQuery;
import dev.cordon.console.desk.Typed;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;

/** The pages that show tasks. */
record TaskPages(WorkQueue queue) {
    private static final int PAGE = 50;
    private static final int CASES = 20;
    private static final int PAYLOAD_BYTES = 16 << 10;
    private static final Duration BUDGET = Duration.ofMillis(400);
    private static final List<String> FILTERS =
            List.of("id", "state", "kind", "queue", "schedule", "batch", "flowKey", "q", "suspects");

    static TaskQuery query(Request request) {
        return new TaskQuery(
                request.field("id").map(Typed::id).stream().toList(),
                request.field("state")
                        .map(state -> Set.of(Typed.choice(TaskState.class, state)))
                        .orElse(Set.of()),
                request.field("kind").orElse(null),
                request.field("queue").orElse(null),
                request.exact("schedule").orElse(null),
                request.exact("batch").orElse(null),
                request.exact("flowKey").orElse(null),
                request.field("q").orElse(null),
                request.field("suspects").isPresent());
    }

    /** The fields that {@link #query} reads, to be passed on. */
    static Map<String, String> filters(Request request) {
        return FILTERS.stream()
                .filter(name -> request.exact(name).isPresent())
                .collect(toMap(name -> name, request::required));
    }

    Response list(Page page) {
        TaskQuery query = query(page.request);
        Optional<TaskStatus> named =
                page.request.field("q").filter(Typed::isId).map(Typed::id).flatMap(queue::find);
        if (named.isPresent() && page.request.required("q").strip().startsWith("#")) {
            return page.redirect("/tasks/" + named.get().id());
        }
        Search search = Search.of(queue, query, page.request.number("before", Long.MAX_VALUE), PAGE, forAMoment());
        return page.render(
                "tasks",
                Map.of(
                        "query",
                        query,
                        "filters",
                        filters(page.request),
                        "named",
                        named,
                        "search",
                        search,
                        "brokenOff",
                        search.next().isPresent() && search.tasks().size() < PAGE,
                        "previews",
                        Previews.ofTasks(queue, search.tasks())));
    }

    Response show(Page page, long id) {
        Dossier dossier = Dossier.of(queue, id, PAYLOAD_BYTES);
        return page.render("task", Map.of("dossier", dossier));
    }

    Response quarantine(Page page) {
        TaskSelection tasks = queue.tasks();
        List<TaskStatus> quarantined = tasks.inState(TaskState.QUARANTINED)
                .after(page.request.number("after", 0))
                .list(CASES + 1);
        List<TaskStatus> suspects = tasks.suspects()
                .inState(TaskState.READY, TaskState.DELAYED, TaskState.RUNNING)
                .list(CASES);
        List<Death> deaths = quarantined.isEmpty() ? List.of() : queue.deaths();
        return page.render(
                "quarantine",
                Map.of(
                        "cases",
                        quarantined.stream()
                                .limit(CASES)
                                .flatMap(task -> Dossier.of(queue, task, () -> deaths, 300).stream())
                                .toList(),
                        "more",
                        quarantined.size() > CASES,
                        "suspects",
                        suspects,
                        "blockers",
                        Blockers.find(queue, page.overview(), CASES),
                        "previews",
                        Previews.ofTasks(queue, suspects)));
    }

    /** The dry run that comes before a change. */
    Response confirm(Page page) {
        Action action = Typed.choice(Action.class, page.request.required("action"));
        BulkChange change = BulkChange.plan(queue, action, query(page.request));
        BulkChange.Preview preview = change.preview(forAMoment());
        return page.render(
                "confirm",
                Map.of(
                        "change",
                        change,
                        "preview",
                        preview,
                        "filters",
                        filters(page.request),
                        "previews",
                        Previews.ofTasks(queue, preview.first())));
    }

    private static LongPredicate forAMoment() {
        long deadline = System.nanoTime() + BUDGET.toNanos();
        return reached -> System.nanoTime() - deadline < 0;
    }
}
