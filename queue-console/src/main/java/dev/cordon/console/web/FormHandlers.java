package dev.cordon.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cordon.KindStatus;
import dev.cordon.RawPayload;
import dev.cordon.StoreException;
import dev.cordon.WorkQueue;
import dev.cordon.console.operations.admin.AdminActions;
import dev.cordon.console.operations.admin.Pausable;
import dev.cordon.console.operations.enqueue.PayloadReader;
import dev.cordon.console.operations.enqueue.RawTaskFactory;
import dev.cordon.console.text.Formats;
import dev.cordon.console.text.InputParser;
import dev.cordon.console.web.http.DashboardRequest;
import dev.cordon.console.web.http.DashboardResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Handles the forms that change the queue. */
record FormHandlers(WorkQueue queue) {
    void addTo(Routes routes) {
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
                "/batches/cancel", confirmationPage("/batches", "Cancel", "batch", AdminActions.CANCEL_BATCH_EFFECT));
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
        return page.render("enqueue", Map.of("kinds", queue.kinds(), "error", ""));
    }

    /**
     * Enqueues the form's payloads. A failure shows the form again with its values, so that nothing typed is lost.
     */
    DashboardResponse enqueue(PageContext page) {
        DashboardRequest request = page.request;
        List<KindStatus> kinds = List.of();
        String outcome = RawTaskFactory.NOT_STORED;
        try (InputStream input =
                new ByteArrayInputStream(request.required("payloads").getBytes(UTF_8))) {
            kinds = queue.kinds();
            RawTaskFactory factory =
                    RawTaskFactory.of(kinds, request.required("kind").strip());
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
            List<RawPayload> payloads = new ArrayList<>();
            PayloadReader.read(input, factory.kind(), arrays, payloads::add);
            factory.check(payloads.size(), options);
            outcome = RawTaskFactory.OUTCOME_UNKNOWN;
            return page.redirectWithNotice(factory.summary(factory.enqueue(queue, payloads, options)));
        } catch (IllegalArgumentException e) {
            return enqueueFormAgain(page, 400, kinds, String.valueOf(e.getMessage()));
        } catch (StoreException e) {
            return enqueueFormAgain(page, 503, kinds, outcome + " " + e.getMessage());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static DashboardResponse enqueueFormAgain(
            PageContext page, int status, List<KindStatus> kinds, String error) {
        return page.render(status, "enqueue", Map.of("kinds", kinds, "error", Formats.oneLine(error)));
    }

    private static int priority(String text) {
        if (!text.matches("[+-]?\\d{1,9}")) {
            throw new IllegalArgumentException(
                    "The priority %s is not a whole number.".formatted(Formats.quoted(text)));
        }
        return Integer.parseInt(text);
    }
}
