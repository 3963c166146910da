package dev.cordon.console.web;

import dev.cordon.StoreException;
import dev.cordon.TaskChange;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.operations.admin.BulkChange;
import dev.cordon.console.operations.admin.ChangePlan;
import dev.cordon.console.operations.admin.TaskAction;
import dev.cordon.console.operations.query.PayloadPreviews;
import dev.cordon.console.operations.query.TaskQuery;
import dev.cordon.console.text.Formats;
import dev.cordon.console.text.InputParser;
import dev.cordon.console.web.http.DashboardRequest;
import dev.cordon.console.web.http.DashboardResponse;
import dev.cordon.console.web.http.RequestGuard;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongPredicate;

/** Counts the tasks that an action would change, asks for confirmation, and then changes those tasks. */
final class TaskChangePages {
    /** Counting or changing that takes longer responds with its progress, and continues in the next request. */
    private static final Duration TIME_LIMIT = Duration.ofSeconds(2);

    private static final int MAX_CHANGED = 10_000;
    private static final String RETRY_FROM = "retry-from";
    private static final String KEY = "change";

    private final WorkQueue queue;
    private final PendingChanges pending = new PendingChanges();

    TaskChangePages(WorkQueue queue) {
        this.queue = queue;
    }

    void addTo(Routes routes) {
        routes.get("/tasks/confirm", this::confirm);
        routes.post("/tasks/change", this::change);
    }

    /** Returns whether the action would change this task now. */
    boolean wouldChange(TaskAction action, long id) {
        return queue.tasks().withId(id).preview(action.change(), 1).stream()
                .anyMatch(task -> task.refusal().isEmpty());
    }

    DashboardResponse confirm(PageContext page, TaskChange change, TaskQuery query) {
        ChangePlan plan = new ChangePlan(queue, change, query).countWhile(TaskPages.untilTimeLimit());
        return confirmation(page, RequestGuard.newToken(), new BulkChange(plan), "");
    }

    private DashboardResponse confirm(PageContext page) {
        String key = page.request.field(KEY).orElse(null);
        if (key == null) {
            return confirm(page, requestedChange(page.request), TaskPages.query(page.request));
        }
        BulkChange change = pending.get(key);
        synchronized (change) {
            if (change.isStarted()) {
                return progress(page, key, change, false);
            }
            change.plan().countWhile(untilTimeLimit());
            return confirmation(page, key, change, "");
        }
    }

    private DashboardResponse confirmation(PageContext page, String key, BulkChange change, String error) {
        ChangePlan plan = change.plan();
        pending.put(key, change);
        if (!plan.isComplete()) {
            String next = page.link("/tasks/confirm", Map.of(KEY, key, "back", page.returnPath()));
            return page.render("confirmCounting", Map.of("plan", plan, "next", next))
                    .withHeader("Refresh", "0; url=" + next);
        }
        List<TaskStatus> sample = plan.sample();
        page.overview();
        return page.render(
                error.isEmpty() ? 200 : 400,
                "confirmTaskAction",
                Map.of(
                        "plan",
                        plan,
                        "fields",
                        singleTaskFields(plan).orElse(Map.of(KEY, key)),
                        "delay",
                        page.request.rawField("delay").orElse(error.isEmpty() ? delay(plan) : ""),
                        "error",
                        error,
                        "sample",
                        sample,
                        "previews",
                        PayloadPreviews.ofTasks(queue, sample, TaskPages.PREVIEW_LENGTH)));
    }

    private static String delay(ChangePlan plan) {
        return plan.change() instanceof TaskChange.Postpone postpone
                ? postpone.duration().toString().substring("PT".length()).toLowerCase(Locale.ROOT)
                : "";
    }

    /** A form for one task names it, so that any server of an application can handle the form. */
    private static Optional<Map<String, String>> singleTaskFields(ChangePlan plan) {
        TaskQuery query = plan.query();
        if (query.ids().size() != 1
                || query.states().size() > 1
                || !query.describeConditions().isEmpty()) {
            return Optional.empty();
        }
        Map<String, String> fields = new TreeMap<>();
        fields.put("id", query.ids().get(0).toString());
        fields.put("action", Formats.label(plan.action()));
        query.states().forEach(state -> fields.put("state", Formats.label(state)));
        if (plan.change() instanceof TaskChange.RetryFrom from) {
            fields.putAll(Map.of("action", RETRY_FROM, "step", from.step()));
        }
        return Optional.of(fields);
    }

    private DashboardResponse change(PageContext page) {
        DashboardRequest request = page.request;
        String key = request.field(KEY).orElseGet(RequestGuard::newToken);
        BulkChange change =
                request.field(KEY).isPresent() ? pending.get(key) : planSingleTask(request, requestedChange(request));
        synchronized (change) {
            ChangePlan plan = change.plan();
            if (plan.action() != TaskAction.POSTPONE || change.isStarted()) {
                return apply(page, key, change);
            }
            TaskChange typed;
            try {
                typed = TaskAction.postpone(
                        InputParser.duration(request.field("delay").orElse("")));
            } catch (IllegalArgumentException e) {
                return confirmation(page, key, change, String.valueOf(e.getMessage()));
            }
            if (request.field(KEY).isEmpty()) {
                return apply(page, key, planSingleTask(request, typed));
            }
            // The time decides which tasks change, so another time needs another count.
            return typed.equals(plan.change()) && plan.count() > 0
                    ? apply(page, key, change)
                    : confirm(page, typed, plan.query());
        }
    }

    private BulkChange planSingleTask(DashboardRequest request, TaskChange change) {
        TaskQuery query = TaskPages.query(request);
        if (query.ids().size() != 1) {
            throw new IllegalArgumentException("A change of several tasks must be confirmed first. Nothing changed.");
        }
        return new BulkChange(new ChangePlan(queue, change, query).countWhile(count -> true));
    }

    private DashboardResponse apply(PageContext page, String key, BulkChange change) {
        long stopAt = change.changed() + MAX_CHANGED;
        try {
            change.applyWhile(untilTimeLimit().and(changed -> changed < stopAt));
        } catch (StoreException e) {
            return page.error(503, "The database failed during the change", change.summary() + " " + e.getMessage());
        }
        return progress(page, key, change, true);
    }

    private DashboardResponse progress(PageContext page, String key, BulkChange change, boolean continuing) {
        if (change.isFinished()) {
            return page.redirectWithNotice(change.summary());
        }
        pending.put(key, change);
        return page.render(
                200,
                "taskActionProgress",
                Map.of("change", change, "fields", Map.of(KEY, key), "continuing", continuing));
    }

    private static TaskChange requestedChange(DashboardRequest request) {
        String action = request.required("action");
        return action.equals(RETRY_FROM)
                ? new TaskChange.RetryFrom(request.required("step"))
                : InputParser.choice(TaskAction.class, action).change();
    }

    private static LongPredicate untilTimeLimit() {
        long deadline = System.nanoTime() + TIME_LIMIT.toNanos();
        return unused -> System.nanoTime() - deadline < 0;
    }
}
