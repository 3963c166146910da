package dev.cordon.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cordon.RawPayload;
import dev.cordon.WorkQueue;
import dev.cordon.console.desk.Action;
import dev.cordon.console.desk.BulkChange;
import dev.cordon.console.desk.Errands;
import dev.cordon.console.desk.Pausable;
import dev.cordon.console.desk.PayloadReader;
import dev.cordon.console.desk.Submission;
import dev.cordon.console.desk.Typed;
import dev.cordon.console.desk.Words;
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

/** Everything that changes the queue. */
record Forms(WorkQueue queue) {
    /** A longer or larger change answers with its progress, and a form that goes on from there. */
    private static final Duration BUDGET = Duration.ofSeconds(2);

    private static final int MAX_CHANGED = 10_000;

    Response changeTasks(Page page) {
        Request request = page.request;
        Action action = Typed.choice(Action.class, request.required("action"));
        BulkChange change =
                new BulkChange(queue, action, TaskPages.query(request), Typed.id(request.required("newest")));
        Duration delay = action == Action.POSTPONE ? Typed.duration(request.required("delay")) : Duration.ZERO;
        BulkChange.Result result = new BulkChange.Result(
                request.number("last", 0), request.number("changed", 0), request.number("conflicts", 0), false);
        long deadline = System.nanoTime() + BUDGET.toNanos();
        long enough = result.changed() + MAX_CHANGED;
        do {
            result = change.step(result, delay);
        } while (!result.finished() && result.changed() < enough && System.nanoTime() - deadline < 0);
        if (result.finished()) {
            return page.done(change.summary(result));
        }
        Map<String, String> fields = new TreeMap<>(TaskPages.filters(request));
        Stream.of("action", "newest", "delay", "count")
                .forEach(name -> request.field(name).ifPresent(value -> fields.put(name, value)));
        fields.put("last", Long.toString(result.lastId()));
        fields.put("changed", Long.toString(result.changed()));
        fields.put("conflicts", Long.toString(result.conflicts()));
        return page.render(
                "progress",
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

    Response setPaused(Page page, boolean paused) {
        return page.done(Typed.choice(Pausable.class, page.request.required("what"))
                .set(queue, page.request.required("name"), paused));
    }

    Response errand(Page page, BiFunction<Errands, String, String> errand) {
        return page.done(errand.apply(new Errands(queue), page.request.required("name")));
    }

    /** The question before an errand that cannot be undone. Its form is posted to the same address. */
    static Function<Page, Response> asking(String section, String verb, String subject, String effect) {
        return page ->
                page.render("ask", Map.of("section", section, "verb", verb, "subject", subject, "effect", effect));
    }

    Response enqueueForm(Page page) {
        return enqueueForm(page, 200, "");
    }

    /** A refusal shows the form again as it was filled in, so that nothing typed is lost. */
    Response enqueue(Page page) {
        Request request = page.request;
        try (InputStream input =
                new ByteArrayInputStream(request.required("payloads").getBytes(UTF_8))) {
            Submission submission =
                    Submission.of(queue, request.required("kind").strip());
            PayloadReader.ArrayMode arrays = Typed.choice(
                    PayloadReader.ArrayMode.class, request.field("arrays").orElse("guess"));
            Submission.Options options = new Submission.Options(
                    request.field("queue").orElse(null),
                    request.field("priority").map(Forms::priority).orElse(0),
                    request.field("delay").map(Typed::duration).orElse(null),
                    null,
                    request.field("uniqueKey").orElse(null),
                    request.field("flowKey").orElse(null),
                    request.field("batch").orElse(null));
            List<RawPayload> payloads = PayloadReader.read(input, submission.kind(), arrays, read -> {});
            return page.done(submission.summary(queue.enqueueAll(submission.tasks(payloads, options))));
        } catch (IllegalArgumentException e) {
            return enqueueForm(page, 400, Words.line(String.valueOf(e.getMessage())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Response enqueueForm(Page page, int status, String refusal) {
        page.overview();
        return page.render(status, "enqueue", Map.of("kinds", queue.kinds(), "refusal", refusal));
    }

    private static int priority(String text) {
        if (!text.matches("[+-]?\\d{1,9}")) {
            throw new IllegalArgumentException("The priority %s is not a whole number.".formatted(Words.quoted(text)));
        }
        return Integer.parseInt(text);
    }
}
