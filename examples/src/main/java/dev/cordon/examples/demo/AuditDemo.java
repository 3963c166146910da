package dev.cordon.examples.demo;

import static dev.cordon.examples.demo.Screen.count;
import static dev.cordon.examples.demo.Screen.megabytes;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.cordon.Enqueued;
import dev.cordon.PayloadTooLargeException;
import dev.cordon.WorkQueue;
import dev.cordon.WorkReport;
import dev.cordon.examples.audit.AuditEntry;
import dev.cordon.examples.audit.AuditLog;
import dev.cordon.examples.audit.Catalogue;
import dev.cordon.examples.audit.Catalogues;
import dev.cordon.examples.audit.Change;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Changes to a 3.45 MB object, and what each puts in the queue. */
final class AuditDemo {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String ID = "spring";
    private static final String SUBJECT = "catalogue/" + ID;
    private static final String ACTOR = "ada";
    private static final int PRODUCTS = 10_000;
    private static final int SMALL_BYTES = 500;
    private static final Map<String, Long> ONE_PRICE = Map.of("P-10017", 1099L);

    private final WorkQueue queue;
    private final Screen screen;
    private final Catalogues catalogues;
    private final AuditLog log;
    private final Catalogue catalogue = sample();
    private long revision;

    AuditDemo(DemoConnections connections, Screen screen) {
        this.queue = connections.queue;
        this.screen = screen;
        this.catalogues = new Catalogues(connections.jdbi, queue);
        this.log = new AuditLog(connections.jdbi);
    }

    void run() throws IOException, InterruptedException {
        catalogues.createTable();
        log.createTable();
        catalogues.add(ID, catalogue);
        screen.say("A catalogue of %s is %s as JSON."
                .formatted(count(PRODUCTS, "product"), megabytes(JSON.writeValueAsBytes(catalogue).length)));

        screen.heading("1. Change one price, and publish the whole object before and after");
        publishWhole();

        screen.heading("2. Change one price, and publish the diff");
        changeOneField(before -> before.withPrices(ONE_PRICE));

        screen.heading("3. Put 2 MB into one field");
        changeOneField(before -> before.withTerms("All sales are final.".repeat(100_000)));

        screen.heading("4. Change every price");
        changeEveryPrice();
    }

    private void publishWhole() throws IOException {
        var whole = new Change(
                "", JSON.writeValueAsString(catalogue), JSON.writeValueAsString(catalogue.withPrices(ONE_PRICE)));
        try {
            queue.enqueue(AuditEntry.KIND.task(new AuditEntry(SUBJECT, 1, 1, ACTOR, Instant.now(), List.of(whole))));
        } catch (PayloadTooLargeException refusal) {
            screen.say("      " + refusal.getMessage());
        }
        CheckFailure.unless(queue.tasks().count() == 0, "The whole object was enqueued.");
        screen.confirm("Refused in the publisher. Nothing was enqueued.");
    }

    private void changeOneField(UnaryOperator<Catalogue> edit) throws IOException, InterruptedException {
        int bytes = largestPayload(catalogues.edit(ID, ACTOR, edit));
        List<Change> stored = storeRevision();
        stored.forEach(
                change -> screen.say("      %s: %s -> %s".formatted(change.path(), change.before(), change.after())));
        String facts =
                "Enqueued %s; the worker stored %s.".formatted(count(bytes, "byte"), count(stored.size(), "change"));
        CheckFailure.unless(bytes <= SMALL_BYTES && stored.size() == 1, facts);
        screen.confirm(facts);
    }

    private void changeEveryPrice() throws IOException, InterruptedException {
        Map<String, Long> prices = catalogue.products().keySet().stream().collect(toMap(code -> code, code -> 1200L));
        List<Enqueued> tasks = catalogues.edit(ID, ACTOR, before -> before.withPrices(prices));
        int largest = largestPayload(tasks);
        int stored = storeRevision().size();
        String facts = "Enqueued %s of at most %s; the worker stored %s."
                .formatted(count(tasks.size(), "task"), count(largest, "byte"), count(stored, "change"));
        CheckFailure.unless(stored == PRODUCTS, facts);
        screen.confirm(facts);
    }

    /** Runs a worker over the latest edit, and reads back what it stored. */
    private List<Change> storeRevision() throws IOException, InterruptedException {
        WorkReport report = queue.worker().handle(AuditEntry.KIND, log).runUntilIdle();
        CheckFailure.unless(report.exitCode() == 0, "The worker did not store every entry: " + report);
        revision++;
        return log.changes(SUBJECT, revision);
    }

    private int largestPayload(List<Enqueued> tasks) {
        return tasks.stream()
                .mapToInt(task -> queue.find(task.id()).orElseThrow().payloadBytes())
                .max()
                .orElse(0);
    }

    private static Catalogue sample() {
        var product = new Catalogue.Product("A sturdy part. ".repeat(20).substring(0, 297), 950);
        Map<String, Catalogue.Product> products = new TreeMap<>();
        for (int i = 0; i < PRODUCTS; i++) {
            products.put("P-" + (PRODUCTS + i), product);
        }
        return new Catalogue("Returns within 30 days.", products);
    }
}
