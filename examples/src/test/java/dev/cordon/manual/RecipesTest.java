package dev.cordon.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Batch;
import dev.cordon.BatchStatus;
import dev.cordon.Bulk;
import dev.cordon.BulkItem;
import dev.cordon.PermanentFailure;
import dev.cordon.Run;
import dev.cordon.Signal;
import dev.cordon.SizeCap;
import dev.cordon.Snooze;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.Worker;
import dev.cordon.sandbox.Sandbox;
import dev.cordon.testkit.Crash;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** For docs/recipes.md. */
class RecipesTest extends Snippets {
    // Web and worker nodes apart

    static final class Reports {
        final List<Report> rendered = new ArrayList<>();

        void render(Report report) {
            rendered.add(report);
        }
    }

    final Reports reports = new Reports();

    static final TaskKind<Report> RENDER = TaskKind.of("render", Report.class).queue("reports");

    long requestReport(WorkQueue queue, Report report) { // on a web node
        return queue.enqueue(RENDER.task(report)).id();
    }

    Worker startWorker(WorkQueue queue) { // on a worker node
        return queue.worker()
                .concurrency(2)
                .handle(RENDER, (report, run) -> reports.render(report))
                .start();
    }

    @Test
    void aWebNodesTaskWaitsForAWorkerNode() {
        long id = requestReport(queue, report);
        test.advance(Duration.ofHours(1));
        test.assertThat(id).is(TaskState.READY);

        startWorker(queue);
        test.runDue();

        assertThat(reports.rendered).containsExactly(report);
    }

    // Untrusted input

    record Upload(String name) {}

    /** Reads a length and then that much text. It trusts the length. */
    static final class Parser {
        private Parser() {}

        static String text(byte[] file) {
            ByteBuffer in = ByteBuffer.wrap(file);
            byte[] text = new byte[in.getInt()];
            in.get(text);
            return new String(text, UTF_8);
        }
    }

    static final class Uploads {
        final Map<Upload, byte[]> files = new HashMap<>();
        final Map<String, String> texts = new HashMap<>();

        InputStream open(Upload upload) {
            return new ByteArrayInputStream(files.get(upload));
        }

        void saveText(Upload upload, String text) {
            texts.put(upload.name(), text);
        }
    }

    final Uploads uploads = new Uploads();

    static final TaskKind<Upload> EXTRACT = TaskKind.of("extract", Upload.class)
            .timeout(Duration.ofSeconds(30))
            .maxRunningPerWorker(2); // no more than the sandbox has processes

    final Sandbox sandbox = Sandbox.builder().heap("64m").processes(2).build();

    void extract(Upload upload, Run run) throws Exception {
        byte[] bytes;
        try (InputStream in = SizeCap.of(1_000_000).stream(uploads.open(upload))) {
            bytes = in.readAllBytes();
        }
        uploads.saveText(upload, sandbox.call(Parser::text, bytes));
    }

    @AfterEach
    void closeSandbox() {
        sandbox.close();
    }

    private long upload(String name, int declaredLength, String text) {
        Upload upload = new Upload(name);
        byte[] bytes = text.getBytes(UTF_8);
        ByteBuffer file = ByteBuffer.allocate(Integer.BYTES + bytes.length);
        uploads.files.put(upload, file.putInt(declaredLength).put(bytes).array());
        return queue.enqueue(EXTRACT.task(upload)).id();
    }

    @Test
    void badUploadsKillNoWorker() {
        long overTheCap = upload("long", 2_000_000, "x".repeat(2_000_000));
        long fillsTheHeap = upload("false length", 1_000_000_000, "tea");
        upload("good", 3, "tea");

        queue.worker().handle(EXTRACT, this::extract).start();
        test.advance(Duration.ofHours(1));

        test.assertThat(overTheCap).is(TaskState.FAILED).hasAttempts(1);
        test.assertThat(fillsTheHeap).is(TaskState.QUARANTINED);
        assertThat(uploads.texts).containsExactly(Map.entry("good", "tea"));
        assertThat(test.deaths()).isEmpty();
    }

    // A pipeline with an approval

    record Article(String text) {}

    record Decision(boolean approved) {}

    static final class Site {
        final List<String> calls = new ArrayList<>();

        String translate(Article article) {
            calls.add("translate");
            return "Hallo";
        }

        void askForReview(String draft, long taskId) {
            calls.add("ask");
        }

        void publish(String draft) {
            calls.add("publish " + draft);
        }
    }

    final Site site = new Site();

    static final TaskKind<Article> PUBLISH = TaskKind.of("publish", Article.class);
    static final Signal<Decision> REVIEWED = Signal.of("reviewed", Decision.class);

    void publish(Article article, Run run) {
        String draft = run.step("translate", String.class, () -> site.translate(article));
        run.step("ask", () -> site.askForReview(draft, run.taskId()));
        Decision decision = run.await(REVIEWED, Duration.ofDays(3))
                .orElseThrow(() -> new PermanentFailure("Nobody reviewed it in three days."));
        if (decision.approved()) {
            run.step("publish", () -> site.publish(draft));
        }
    }

    boolean review(long taskId, boolean approved) { // called by your review page
        return queue.signal(taskId, REVIEWED, new Decision(approved));
    }

    private long articleThatHasWaitedADay() {
        queue.worker().handle(PUBLISH, this::publish).start();
        long id = queue.enqueue(PUBLISH.task(new Article("Hello"))).id();
        test.advance(Duration.ofDays(1));
        return id;
    }

    @Test
    void anApprovedArticleIsPublishedAndNoStepRepeats() {
        review(articleThatHasWaitedADay(), true);
        test.runDue();

        assertThat(site.calls).containsExactly("translate", "ask", "publish Hallo");
    }

    @Test
    void aRejectedArticleIsNotPublished() {
        long id = articleThatHasWaitedADay();
        review(id, false);
        test.runDue();

        test.assertThat(id).is(TaskState.SUCCEEDED);
        assertThat(site.calls).containsExactly("translate", "ask");
    }

    @Test
    void anArticleThatNobodyReviewsFails() {
        long id = articleThatHasWaitedADay();
        test.advance(Duration.ofDays(3));

        test.assertThat(id).is(TaskState.FAILED).hasErrorContaining("Nobody reviewed");
    }

    // A rate-limited partner

    record Order(String partner, int number) {}

    record Reply(int status, long retryAfterSeconds) {}

    static final class Partners {
        final Map<String, Reply> nextReplies = new HashMap<>();
        final List<Order> received = new ArrayList<>();

        Reply send(Order order, String idempotencyKey) {
            received.add(order);
            Reply reply = nextReplies.remove(order.partner());
            return reply == null ? new Reply(200, 0) : reply;
        }
    }

    final Partners partners = new Partners();

    static final TaskKind<Order> SYNC =
            TaskKind.of("sync", Order.class).maxRunningPerKey(2).rateLimitPerKey(10, Duration.ofSeconds(1));

    void requestSync(Order order) {
        queue.enqueue(SYNC.task(order).flowKey(order.partner()));
    }

    void sync(Order order, Run run) throws IOException {
        Reply reply = partners.send(order, run.idempotencyKey());
        if (reply.status() == 429) {
            long seconds = Math.max(1, Math.min(reply.retryAfterSeconds(), 600));
            throw Snooze.wholeKey(Duration.ofSeconds(seconds));
        } else if (reply.status() >= 500) {
            throw new IOException("The partner answered " + reply.status()); // retried
        } else if (reply.status() >= 400) {
            throw new PermanentFailure("The partner answered " + reply.status());
        }
    }

    @Test
    void aPartnerGetsTenOrdersASecond() {
        IntStream.range(0, 25).forEach(number -> requestSync(new Order("acme", number)));
        queue.worker().handle(SYNC, this::sync).start();

        test.advance(Duration.ofMillis(900));
        assertThat(partners.received).hasSize(10);

        test.advance(Duration.ofSeconds(10));
        assertThat(partners.received).hasSize(25);
    }

    @Test
    void aPartnerThatAsksForADayIsLeftAloneForTenMinutes() {
        Order refused = new Order("acme", 1);
        Order heldBack = new Order("acme", 2);
        Order elsewhere = new Order("globex", 3);
        partners.nextReplies.put("acme", new Reply(429, 86_400));
        queue.worker().handle(SYNC, this::sync).start();
        requestSync(refused);
        test.runDue();

        requestSync(heldBack);
        requestSync(elsewhere);
        test.advance(Duration.ofMinutes(9));
        assertThat(partners.received).containsExactly(refused, elsewhere);

        test.advance(Duration.ofMinutes(2));
        test.assertThat(SYNC, refused).is(TaskState.SUCCEEDED).hasAttempts(1);
        test.assertThat(SYNC, heldBack).is(TaskState.SUCCEEDED);
    }

    @Test
    void aServerErrorIsRetriedAndAClientErrorIsNot() {
        partners.nextReplies.putAll(Map.of("acme", new Reply(503, 0), "globex", new Reply(400, 0)));
        requestSync(new Order("acme", 1));
        requestSync(new Order("globex", 2));

        queue.worker().handle(SYNC, this::sync).start();
        test.advance(Duration.ofMinutes(1));

        test.assertThat(SYNC, new Order("acme", 1)).is(TaskState.SUCCEEDED).hasAttempts(2);
        test.assertThat(SYNC, new Order("globex", 2)).is(TaskState.FAILED).hasAttempts(1);
    }

    // Bulk sends

    record Mail(String to) {}

    static final class Provider {
        final List<Integer> requestSizes = new ArrayList<>();

        Set<String> sendAll(Map<String, Mail> byKey) {
            requestSizes.add(byKey.size());
            return byKey.keySet().stream()
                    .filter(key -> !byKey.get(key).to().contains("@"))
                    .collect(Collectors.toSet());
        }
    }

    final Provider provider = new Provider();

    static final TaskKind<Mail> SEND = TaskKind.of("send", Mail.class);

    void startCampaign(String name, List<Mail> mails) {
        queue.enqueueBatch(Batch.named(name), mails.stream().map(SEND::task).toList());
    }

    void send(List<BulkItem<Mail>> items) {
        Map<String, Mail> byKey = new LinkedHashMap<>();
        items.forEach(item -> byKey.put(item.run().idempotencyKey(), item.payload()));
        Set<String> rejectedKeys = provider.sendAll(byKey);
        for (BulkItem<Mail> item : items) {
            if (rejectedKeys.contains(item.run().idempotencyKey())) {
                item.fail(new PermanentFailure("The provider rejected the address."));
            }
        }
    }

    @Test
    void aCampaignIsSentOnceInRequestsOfAHundred() {
        List<Mail> mails = IntStream.range(0, 250)
                .mapToObj(number -> new Mail(number == 7 ? "nobody" : number + "@example.org"))
                .toList();
        startCampaign("spring", mails);
        startCampaign("spring", mails);

        queue.worker().handleBulk(SEND, Bulk.of(100), this::send).start();
        test.runDue();

        assertThat(provider.requestSizes).containsExactlyInAnyOrder(100, 100, 50);
        BatchStatus campaign = queue.batches().find("spring").orElseThrow();
        assertThat(campaign.succeeded()).isEqualTo(249);
        assertThat(campaign.failed()).isEqualTo(1);
    }

    // A resumable import

    record Source(long rows) {}

    record Row(long id) {}

    static final class Legacy {
        List<Row> rowsAfter(Source source, long id, int limit) {
            return LongStream.rangeClosed(id + 1, source.rows())
                    .limit(limit)
                    .mapToObj(Row::new)
                    .toList();
        }
    }

    /** Kills the worker just after its second write. */
    static final class Catalog {
        final List<Long> firstIdOfEachWrite = new ArrayList<>();

        void upsert(List<Row> rows) {
            firstIdOfEachWrite.add(rows.get(0).id());
            if (firstIdOfEachWrite.size() == 2) {
                Crash.now();
            }
        }
    }

    final Legacy legacy = new Legacy();
    final Catalog catalog = new Catalog();

    static final TaskKind<Source> IMPORT = TaskKind.of("import", Source.class).timeout(Duration.ofHours(6));

    void importRows(Source source, Run run) {
        long lastId = run.lastCheckpoint(Long.class).orElse(0L);
        List<Row> rows = legacy.rowsAfter(source, lastId, 500); // in order of id
        while (!rows.isEmpty()) {
            run.throwIfStopping();
            catalog.upsert(rows);
            lastId = rows.get(rows.size() - 1).id();
            run.checkpoint(lastId);
            rows = legacy.rowsAfter(source, lastId, 500);
        }
    }

    @Test
    void aCrashRepeatsOnlyTheChunkThatHadNoCheckpoint() {
        long id = queue.enqueue(IMPORT.task(new Source(1_200))).id();

        queue.worker().handle(IMPORT, this::importRows).start();
        test.advance(Duration.ofMinutes(5));

        test.assertThat(id).is(TaskState.SUCCEEDED);
        assertThat(catalog.firstIdOfEachWrite).containsExactly(1L, 501L, 501L, 1001L);
    }
}
