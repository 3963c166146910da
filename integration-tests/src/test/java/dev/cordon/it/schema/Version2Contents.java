package dev.cordon.it.schema;

import static dev.cordon.it.schema.DumpContents.LIFETIME;
import static dev.cordon.it.schema.DumpContents.kept;
import static dev.cordon.it.support.PostgresTestBase.waitUntil;

import dev.cordon.Batch;
import dev.cordon.ResultKind;
import dev.cordon.Run;
import dev.cordon.Signal;
import dev.cordon.Snooze;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.UniqueKey;
import dev.cordon.WorkQueue;
import dev.cordon.Worker;
import dev.cordon.WorkerBuilder;
import dev.cordon.contract.ManualWorker;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.spi.WorkerSession;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Fills a queue with what version 2 of the schema added, and has the handlers that finish that work. It has a schema of its own,
 * so that all dumps have the same {@link DumpContents}. Dumps of this are kept for good: change nothing.
 */
final class Version2Contents {
    static final String SCHEMA = "version_2";
    static final Signal<String> APPROVED = Signal.of("approved", String.class);
    static final Signal<String> NOTE = Signal.of("note", String.class);
    static final ResultKind<String, String> WORK = kept("work").returning(String.class);
    static final TaskKind<String> UNDO = kept("undo");
    static final TaskKind<String> RESERVE = kept("reserve").cleanUpWith(UNDO);
    static final TaskKind<String> CALL = kept("call").maxRunningPerKey(1);
    static final TaskKind<String> SYNC = kept("sync");

    /** It has passed when a dump is restored. */
    private static final Duration HOUR = Duration.ofHours(1);

    /** The work that the handlers have done. */
    final List<String> done = new CopyOnWriteArrayList<>();

    /** The last worker is left with a running task, and is dead as soon as the session is closed. */
    static void fill(WorkQueue queue, WorkerSession session) {
        long checkout =
                queue.enqueue(WORK.task("checkout").expiresAfter(LIFETIME)).id();
        queue.signal(checkout, NOTE, "an early note");
        queue.enqueue(WORK.task("sleeper"));
        queue.enqueue(WORK.task("parent"));
        queue.enqueueBatch(
                Batch.named("counted").retainedFor(LIFETIME), List.of(WORK.task("finished"), WORK.task("pending")));
        queue.enqueue(CALL.task("refused").flowKey("partner"));
        long reserved =
                queue.enqueue(RESERVE.task("cancelled").delayedBy(LIFETIME)).id();
        queue.enqueue(RESERVE.task("expired").delayedBy(HOUR.dividedBy(2)).expiresAfter(HOUR));
        try (Worker worker = new Version2Contents().worker(queue).start()) {
            waitUntil(() ->
                    queue.tasks().inState(TaskState.READY, TaskState.RUNNING).count() == 0);
        }
        queue.tasks().withId(reserved).cancel();
        queue.enqueue(CALL.task("held back").flowKey("partner"));
        queue.scheduleWhileOpen("orphan", DumpContents.HOURLY, SYNC.task("orphan"));

        UniqueKey key = UniqueKey.of("profile").replacing();
        ManualWorker.join(session, 1L << 40, List.of(SYNC.queue()), List.of(SYNC))
                .claim(SYNC, queue.enqueue(SYNC.task("old").uniqueBy(key)).id());
        queue.enqueue(SYNC.task("new").uniqueBy(key));
    }

    WorkerBuilder worker(WorkQueue queue) {
        return queue.worker()
                .heartbeat(PostgresTestBase.BEAT)
                .handle(WORK, this::work)
                .handle(CALL, (name, run) -> {
                    done.add(name);
                    throw Snooze.wholeKey(LIFETIME);
                })
                .handle(RESERVE, (name, run) -> done.add("reserve " + name))
                .handle(
                        UNDO,
                        (name, run) -> done.add("undo %s, %s"
                                .formatted(name, run.givenUp().orElseThrow().cause())))
                .handle(SYNC, (name, run) -> done.add(name));
    }

    private String work(String name, Run run) {
        String key = run.step("begin", String.class, () -> {
            done.add("begin " + name);
            return run.idempotencyKey();
        });
        String result = switch (name) {
            case "checkout" -> await(run, APPROVED) + ", " + await(run, NOTE);
            case "pending", "second child" -> await(run, APPROVED);
            case "parent" ->
                String.join(
                        ", ",
                        run.start("children", List.of(WORK.task("first child"), WORK.task("second child")))
                                .awaitResults(WORK));
            case "sleeper" -> {
                run.sleep("rest", HOUR);
                yield "awake";
            }
            default -> name;
        };
        run.count("rows", 3);
        return key.equals(run.idempotencyKey()) ? result : "The idempotency key has changed.";
    }

    private static String await(Run run, Signal<String> signal) {
        return run.await(signal, LIFETIME).orElseThrow();
    }
}
