package dev.cordon.console.web;

import dev.cordon.StoreException;
import dev.cordon.TaskChange;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.console.operations.admin.BulkChange;
import dev.cordon.console.operations.admin.ChangePlan;
import dev.cordon.console.operations.admin.TaskAction;
import dev.cordon.console.operations.query.NotFoundException;
import dev.cordon.console.operations.query.PayloadPreviews;
import dev.cordon.console.operations.query.TaskQuery;
import dev.cordon.console.text.Formats;
import dev.cordon.console.text.InputParser;
import dev.cordon.console.web.http.DashboardRequest;
import dev.cordon.console.web.http.DashboardResponse;
import dev.cordon.console.web.http.RequestGuard;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Counts the tasks that an action would change, asks for confirmation, and then changes those tasks. */
final class TaskChangePages {
    /** A form names up to this many tasks, so that any server of an application can change them, in one request. */
    private static final int MAX_CARRIED = 3000;

    private static final int MAX_CHANGED = 10_000;
    private static final String RETRY_FROM = "retry-from";
    private static final String KEY = "change";
    private static final String IDS = "ids";
    private static final String COUNTED_DELAY = "countedDelay";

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
        return count(page, RequestGuard.newToken(), new BulkChange(new ChangePlan(queue, change, query)));
    }

    private DashboardResponse confirm(PageContext page) {
        DashboardRequest request = page.request;
        String key = request.field(KEY).orElse(null);
        if (key == null) {
            return confirm(page, requestedChange(request), TaskPages.query(request));
        }
        // A server that does not have the count begins its own.
        BulkChange change = pending.find(key)
                .or(() -> request.field("action")
                        .map(action -> new BulkChange(
                                new ChangePlan(queue, requestedChange(request), TaskPages.query(request)))))
                .orElseThrow(TaskChangePages::expired);
        synchronized (change) {
            return change.isStarted() ? progress(page, key, change, false) : count(page, key, change);
        }
    }

    private DashboardResponse count(PageContext page, String key, BulkChange change) {
        ChangePlan plan = change.plan();
        int named = plan.query().ids().size();
        plan.countWhile(TimeLimit.fromNow().or(count -> named > 0 && named <= MAX_CARRIED));
        // Another server may have another count under the old key, which the user has not seen.
        return confirmation(page, plan.isComplete() ? RequestGuard.newToken() : key, change, "");
    }

    private DashboardResponse confirmation(PageContext page, String key, BulkChange change, String error) {
        ChangePlan plan = change.plan();
        pending.put(key, change);
        if (!plan.isComplete()) {
            Map<String, String> fields = new TreeMap<>(plan.query().ids().isEmpty() ? requestFields(plan) : Map.of());
            fields.putAll(Map.of(KEY, key, "back", page.returnPath()));
            String next = page.link("/tasks/confirm", fields);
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
                        formFields(key, plan),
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

    private static Map<String, String> formFields(String key, ChangePlan plan) {
        if (plan.count() > MAX_CARRIED) {
            return Map.of(KEY, key);
        }
        Map<String, String> fields = requestFields(plan);
        if (plan.query().ids().size() != 1) {
            fields.put(KEY, key);
            fields.put(IDS, plan.remainingIds().mapToObj(Long::toString).collect(Collectors.joining(",")));
        }
        return fields;
    }

    /** Returns the fields from which a request gives the plan's change and filter. */
    private static Map<String, String> requestFields(ChangePlan plan) {
        Map<String, String> fields = TaskPages.filters(plan.query());
        fields.put("action", Formats.label(plan.action()));
        if (plan.change() instanceof TaskChange.RetryFrom from) {
            fields.putAll(Map.of("action", RETRY_FROM, "step", from.step()));
        } else if (plan.change() instanceof TaskChange.Postpone) {
            fields.put(COUNTED_DELAY, delay(plan));
        }
        return fields;
    }

    private DashboardResponse change(PageContext page) {
        DashboardRequest request = page.request;
        String key = request.field(KEY).orElseGet(RequestGuard::newToken);
        Optional<BulkChange> kept = pending.find(key);
        BulkChange change = kept.orElseGet(() -> request.field(KEY).isPresent()
                ? planCarried(request)
                : planSingleTask(request, requestedChange(request)));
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
                    : confirm(page, typed, kept.isPresent() ? plan.query() : TaskPages.query(request));
        }
    }

    private BulkChange planCarried(DashboardRequest request) {
        String[] ids = request.field(IDS).orElseThrow(TaskChangePages::expired).split(",", -1);
        if (ids.length > MAX_CARRIED) {
            throw new IllegalArgumentException(
                    "A form can name %s at most. Nothing changed.".formatted(Formats.count(MAX_CARRIED, "task")));
        }
        TaskQuery query = TaskPages.query(request)
                .withIds(Stream.of(ids).map(InputParser::id).toList());
        return new BulkChange(new ChangePlan(queue, requestedChange(request), query).countWhile(count -> true));
    }

    private static NotFoundException expired() {
        return new NotFoundException(
                "This confirmation has expired, or came from another server. This request changed nothing. Choose the action again.");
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
            change.applyWhile(
                    change.plan().count() <= MAX_CARRIED
                            ? changed -> true
                            : TimeLimit.fromNow().and(changed -> changed < stopAt));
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
        Optional<String> delay = request.field(COUNTED_DELAY);
        if (delay.isPresent() && action.equals(Formats.label(TaskAction.POSTPONE))) {
            return TaskAction.postpone(InputParser.duration(delay.get()));
        }
        return action.equals(RETRY_FROM)
                ? new TaskChange.RetryFrom(request.required("step"))
                : InputParser.choice(TaskAction.class, action).change();
    }
}
