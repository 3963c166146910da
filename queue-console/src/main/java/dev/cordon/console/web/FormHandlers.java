package dev.cordon.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cordon.RawPayload;
import dev.cordon.WorkQueue;
import dev.cordon.console.operations.admin.AdminActions;
import dev.cordon.console.operations.admin.BulkChange;
import dev.cordon.console.operations.admin.Pausable;
import dev.cordon.console.operations.admin.TaskAction;
import dev.cordon.console.operations.enqueue.PayloadReader;
import dev.cordon.console.operations.enqueue.RawTaskFactory;
import dev.cordon.console.operations.query.PayloadPreviews;
import dev.cordon.console.text.Formats;
import dev.cordon.console.text.InputParser;
import dev.cordon.console.web.http.DashboardRequest;
import dev.cordon.console.web.http.DashboardResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Handles the forms that change the queue. */
record FormHandlers(WorkQueue queue) {
    /** A bulk change that exceeds either limit responds with its progress, and a form that continues it. */
    private static final Duration TIME_LIMIT = Duration.ofSeconds(2);

    private static final int MAX_CHANGED = 10_000;

    void addTo(Routes routes) {
        routes.get("/tasks/confirm", this::confirm);
        routes.post("/tasks/change", this::changeTasks);
        routes.get("/enqueue", this::enqueueForm);
        routes.post("/enqueue", this::enqueue);
        routes.post("/pause", page -> setPaused(page, true));
        routes.post("/resume", page -> setPaused(page, false));
        routes.post("/kinds/release", page -> adminAction(page, AdminActions::releaseKind));
        routes.post("/schedules/trigger", page -> adminAction(page, AdminActions::triggerSchedule));
        routes.get(
                "/schedules/delete",
                confirmationPage("/schedules", "Delete", "schedule", "Its unfinished tick is cancelled."));
        routes.post("/schedules/delete", page -> adminAction(page, AdminActions::deleteSchedule));
        routes.get(
                "/batches/cancel",
                confirmationPage(
                        "/batches",
                        "Cancel",
                        "batch",
                        "Its unfinished tasks are cancelled, and its follow-up is enqueued."));
        routes.post("/batches/cancel", page -> adminAction(page, AdminActions::cancelBatch));
        routes.get(
                "/batches/delete",
                confirmationPage(
                        "/batches",
                        "Delete",
                        "batch",
                        "Its tasks stay. Its name is freed, so a job that creates it will run again."));
        routes.post("/batches/delete", page -> adminAction(page, AdminActions::deleteBatch));
    }

    /** Shows the tasks that an action would change, and asks for confirmation. */
    DashboardResponse confirm(PageContext page) {
        TaskAction action = InputParser.choice(TaskAction.class, page.request.required("action"));
        BulkChange change = BulkChange.plan(queue, action, TaskPages.query(page.request));
        BulkChange.Preview preview = change.preview(TaskPages.untilTimeLimit());
        return page.render(
                "confirmTaskAction",
                Map.of(
                        "change",
                        change,
                        "preview",
                        preview,
                        "filters",
                        TaskPages.filters(page.request),
                        "previews",
                        PayloadPreviews.ofTasks(queue, preview.sample(), TaskPages.PREVIEW_LENGTH)));
    }

    DashboardResponse changeTasks(PageContext page) {
        DashboardRequest request = page.request;
        TaskAction action = InputParser.choice(TaskAction.class, request.required("action"));
        BulkChange change =
                new BulkChange(queue, action, TaskPages.query(request), InputParser.id(request.required("newest")));
        Duration delay =
                action == TaskAction.POSTPONE ? InputParser.duration(request.required("delay")) : Duration.ZERO;
        BulkChange.Result result = new BulkChange.Result(
                request.number("last", 0), request.number("changed", 0), request.number("conflicts", 0), false);
        long deadline = System.nanoTime() + TIME_LIMIT.toNanos();
        long stopAt = result.changed() + MAX_CHANGED;
        do {
            result = change.applyNextPage(result, delay);
        } while (!result.finished() && result.changed() < stopAt && System.nanoTime() - deadline < 0);
        if (result.finished()) {
            return page.redirectWithNotice(change.summary(result));
        }
        Map<String, String> fields = new TreeMap<>(TaskPages.filters(request));
        Stream.of("action", "newest", "delay", "count")
                .forEach(name -> request.field(name).ifPresent(value -> fields.put(name, value)));
        fields.put("last", Long.toString(result.lastId()));
        fields.put("changed", Long.toString(result.changed()));
        fields.put("conflicts", Long.toString(result.conflicts()));
        return page.render(
                "taskActionProgress",
                Map.of(
                        "action",
                        action,
                        "changed",
                        result.changed(),
                        "count",
                        request.number("count", 0),
                        "fields",
                        fields));
    }

    DashboardResponse setPaused(PageContext page, boolean paused) {
        return page.redirectWithNotice(InputParser.choice(Pausable.class, page.request.required("what"))
                .setPaused(queue, page.request.required("name"), paused));
    }

    DashboardResponse adminAction(PageContext page, BiFunction<AdminActions, String, String> action) {
        return page.redirectWithNotice(action.apply(new AdminActions(queue), page.request.required("name")));
    }

    /** Returns a page that asks to confirm an irreversible admin action. Its form is posted to the same URL. */
    static Function<PageContext, DashboardResponse> confirmationPage(
            String section, String verb, String subject, String effect) {
        return page -> page.render(
                "confirmAdminAction", Map.of("section", section, "verb", verb, "subject", subject, "effect", effect));
    }

    DashboardResponse enqueueForm(PageContext page) {
        return enqueueForm(page, 200, "");
    }

    /**
     * Enqueues the form's payloads. Invalid input shows the form again with its values, so that nothing typed is lost.
     */
    DashboardResponse enqueue(PageContext page) {
        DashboardRequest request = page.request;
        try (InputStream input =
                new ByteArrayInputStream(request.required("payloads").getBytes(UTF_8))) {
            RawTaskFactory factory =
                    RawTaskFactory.of(queue, request.required("kind").strip());
            PayloadReader.ArrayMode arrays = InputParser.choice(
                    PayloadReader.ArrayMode.class, request.field("arrays").orElse("guess"));
            RawTaskFactory.Options options = new RawTaskFactory.Options(
                    request.field("queue").orElse(null),
                    request.field("priority").map(FormHandlers::priority).orElse(0),
                    request.field("delay").map(InputParser::duration).orElse(null),
                    null,
                    request.field("uniqueKey").orElse(null),
                    request.field("flowKey").orElse(null),
                    request.field("batch").orElse(null));
            List<RawPayload> payloads = PayloadReader.read(input, factory.kind(), arrays, read -> {});
            return page.redirectWithNotice(factory.summary(queue.enqueueAll(factory.tasks(payloads, options))));
        } catch (IllegalArgumentException e) {
            return enqueueForm(page, 400, Formats.oneLine(String.valueOf(e.getMessage())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private DashboardResponse enqueueForm(PageContext page, int status, String error) {
        page.overview();
        return page.render(status, "enqueue", Map.of("kinds", queue.kinds(), "error", error));
    }

    private static int priority(String text) {
        if (!text.matches("[+-]?\\d{1,9}")) {
            throw new IllegalArgumentException(
                    "The priority %s is not a whole number.".formatted(Formats.quoted(text)));
        }
        return Integer.parseInt(text);
    }
}
