package dev.cordon.it.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cordon.Backoff;
import dev.cordon.Batch;
import dev.cordon.Enqueued;
import dev.cordon.KeyOrder;
import dev.cordon.PoisonPolicy;
import dev.cordon.Progress;
import dev.cordon.Retention;
import dev.cordon.Schedule;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.UniqueKey;
import dev.cordon.WorkQueue;
import dev.cordon.contract.ManualWorker;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.spi.WorkerSession;
import dev.cordon.spi.task.RunUpdate;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/**
 * Fills a queue with one of everything that version 1 can store. Each task's payload says what it is. What is due stays due, and what
 * waits does so for a lifetime, so the date makes no difference. Dumps of this are kept for good: change nothing.
 */
final class DumpContents {
    static final Duration LIFETIME = Duration.ofDays(36_000);

    private static final PoisonPolicy POISON = PoisonPolicy.defaults()
            .quarantineAfterFailures(2)
            .failureCoolDown(LIFETIME)
            .interruptionCoolDown(LIFETIME.minusDays(1))
            .giveUpAfterQuarantines(4);

    static final TaskKind<String> MAIL =
            kept("mail").aliases("email").maxPayloadBytes(4096).backoff(Backoff.fixed(Duration.ofMillis(1)));
    static final TaskKind<String> CRAWL = kept("crawl")
            .queue("web")
            .maxRunning(3)
            .maxRunningPerKey(2)
            .rateLimit(1000, Duration.ofMinutes(1))
            .rateLimitPerKey(1, LIFETIME);
    static final TaskKind<String> POST = kept("post").order(KeyOrder.STRICT);
    static final TaskKind<String> CHARGE = kept("charge").atMostOnce();
    static final TaskKind<String> RENDER = kept("render");
    static final TaskKind<String> REPORT = kept("report");
    static final TaskKind<String> TICK = kept("tick");
    static final TaskKind<String> BRIEF = TaskKind.of("brief", String.class);

    static final List<TaskKind<String>> KINDS = List.of(MAIL, CRAWL, POST, CHARGE, RENDER, REPORT, TICK, BRIEF);
    static final List<String> QUEUES = List.of("default", "web", "bulk");

    static final Schedule HOURLY = Schedule.every(Duration.ofHours(1));
    static final Schedule POLLING = Schedule.afterEachRun(Duration.ofHours(2));
    static final Schedule NIGHTLY = Schedule.cron("30 2 * * *", ZoneId.of("Europe/Berlin"))
            .spreadOver(Duration.ofMinutes(5))
            .catchingUp(2);

    static final String AWKWARD = "awkward \u0000 ' \\ \" é \uD83D\uDE00";
    static final String CHECKPOINT = "page 7";
    static final Progress PROGRESS = new Progress(7, 20);

    private final WorkQueue queue;
    private final WorkerSession session;
    private long workers;

    private DumpContents(WorkQueue queue, WorkerSession session) {
        this.queue = queue;
        this.session = session;
    }

    /** The last worker is left with running tasks, and is dead as soon as the session is closed. */
    static void fill(WorkQueue queue, WorkerSession session) {
        DumpContents contents = new DumpContents(queue, session);
        contents.suspects();
        ManualWorker worker = contents.worker();
        contents.schedules(worker);
        contents.history(worker);
        contents.flows(worker);
        contents.batches(worker);
        contents.running(worker);
        contents.waiting(worker);
    }

    private void suspects() {
        killTwice(MAIL, "suspect");
        killTwice(RENDER, "killer");
        ManualWorker last = worker();
        last.claimAlone(RENDER);
        last.die();
    }

    private void killTwice(TaskKind<String> kind, String name) {
        long task = enqueue(kind.task(name));
        for (int deaths = 0; deaths < 2; deaths++) {
            ManualWorker worker = worker();
            worker.claim(kind, task);
            worker.die();
        }
    }

    private void schedules(ManualWorker worker) {
        queue.schedule("hourly", HOURLY, TICK.task("hourly"));
        worker.fire();
        worker.succeed(worker.claim(
                TICK, queue.schedules().find("hourly").orElseThrow().tick().orElseThrow()));
        queue.schedule("polling", POLLING, TICK.task("polling"));
        queue.schedule("paused", HOURLY, TICK.task("parked"));
        worker.fire();
        queue.schedules().pause("paused");
        queue.schedule("nightly", NIGHTLY, TICK.task("nightly"));
    }

    private void history(ManualWorker worker) {
        worker.succeed(start(worker, BRIEF.task("expired")));
        worker.succeed(start(
                worker, MAIL.task("succeeded").uniqueBy(UniqueKey.of("held").heldAfterEnd(LIFETIME))));
        worker.failForGood(start(worker, MAIL.task("failed").uniqueBy("freed")), MAIL);
        queue.tasks().withId(enqueue(MAIL.task("cancelled"))).cancel();
        long quarantined = start(worker, MAIL.task("quarantined"));
        worker.fail(quarantined, MAIL);
        PostgresTestBase.waitUntil(() -> session.upkeep().promote().count() == 1);
        worker.fail(worker.claim(MAIL, quarantined), MAIL);
    }

    private void flows(ManualWorker worker) {
        worker.succeed(start(worker, CRAWL.task("used the rate").flowKey("a.example")));
        enqueue(CRAWL.task("over the rate").flowKey("a.example"));
        enqueue(CRAWL.task("within the rate").flowKey("b.example"));
        worker.failForGood(start(worker, POST.task("blocker").flowKey("account 1")), POST);
        queue.enqueueBatch(batch("stuck"), List.of(POST.task("blocked").flowKey("account 1")));
    }

    /** Leaves the last success in the table {@code tally}, not yet added to its batch. */
    private void batches(ManualWorker worker) {
        Enqueued only = queue.enqueueBatch(batch("ended"), List.of(REPORT.task("only member")))
                .tasks()
                .get(0);
        worker.succeed(worker.claim(REPORT, only.id()));
        session.batches().endFinished();
        worker.succeed(worker.claim(
                REPORT,
                queue.batches()
                        .find("ended")
                        .orElseThrow()
                        .followUp()
                        .orElseThrow()
                        .id()));
        List<Task<String>> members = List.of(REPORT.task("first member"), REPORT.task("of a paused kind"));
        worker.succeed(worker.claim(
                REPORT,
                queue.enqueueBatch(batch("open"), members).tasks().get(0).id()));
        queue.pauses().pauseKind(REPORT.name());
    }

    private void running(ManualWorker worker) {
        long task = start(worker, MAIL.task("running"));
        session.handlers()
                .saveCheckpoint(worker.id, worker.run(task), ('"' + CHECKPOINT + '"').getBytes(UTF_8), Map.of(), null);
        session.runs().update(worker.id, Map.of(worker.run(task), RunUpdate.of(PROGRESS)));
        queue.tasks().withId(start(worker, MAIL.task("being cancelled"))).cancel();
        start(worker, CHARGE.task("at most once"));
    }

    private void waiting(ManualWorker worker) {
        worker.fail(start(worker, MAIL.task("retrying")), MAIL);
        ManualWorker dying = worker();
        start(dying, MAIL.task("interrupted"));
        dying.die();
        enqueue(MAIL.task("ready").uniqueBy("taken"));
        enqueue(MAIL.task("urgent").priority(5));
        enqueue(MAIL.task(AWKWARD));
        enqueue(TaskKind.of("email", String.class).task("under an alias"));
        enqueue(MAIL.task("delayed").uniqueBy("later").delayedBy(LIFETIME));
        enqueue(MAIL.task("in a paused queue").queue("bulk"));
        queue.pauses().pauseQueue("bulk");
    }

    static TaskKind<String> kept(String name) {
        return TaskKind.of(name, String.class)
                .poison(POISON)
                .retention(Retention.defaults().maxAge(LIFETIME));
    }

    private static Batch batch(String name) {
        return Batch.named(name).then(REPORT.task("after " + name)).retainedFor(LIFETIME);
    }

    private ManualWorker worker() {
        return ManualWorker.join(session, ++workers << 40, QUEUES, KINDS);
    }

    private long start(ManualWorker worker, Task<?> task) {
        return worker.claim(task.kind(), enqueue(task));
    }

    private long enqueue(Task<?> task) {
        return queue.enqueue(task).id();
    }
}
