package dev.cordon.it.fault;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.TaskState;
import dev.cordon.it.fault.support.DrillEnvironment;
import dev.cordon.it.fault.support.DrillPayload;
import dev.cordon.it.fault.support.DrillResults;
import dev.cordon.it.fault.support.HandlerEvent;
import dev.cordon.it.fault.support.LoadGenerator.Receipt;
import dev.cordon.testkit.EmbeddedDatabase;
import dev.cordon.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/**
 * The promotion of a standby that lacks the last commits. Runs of the lost tasks go on while new tasks get their ids and run
 * beside them. No old run may change a new task, and no idempotency key may repeat.
 */
final class AsyncFailoverDrill implements FaultDrill {
    private static final int OLD_RUNS = 30;

    /** A standby's sequence may be up to 32 ahead of the last id that it knows. */
    private static final int IDS_LOST_BEFORE_OLD_RUNS = 100;

    private static final List<DrillPayload.Act> ACTS =
            List.of(DrillPayload.Act.RETURN, DrillPayload.Act.COMMIT, DrillPayload.Act.FAIL_ONCE);

    @Override
    public void run(DrillEnvironment env) throws Exception {
        EmbeddedDatabase primary = env.closing(TestDatabase.embedded());
        EmbeddedDatabase standby = env.closing(primary.standby());
        String url = FailoverDrill.primaryOf(primary.jdbcUrl(), standby.jdbcUrl());
        env.open(url);
        env.startWorkers(
                3,
                url,
                Stream.concat(DrillEnvironment.SHORT_WAITS.stream(), Stream.of("-Dconcurrency=32"))
                        .toList());
        env.pause(Duration.ofSeconds(2), 1000);

        long lastKept = env.load().pause();
        standby.stop();
        env.ledger().execute("ALTER SYSTEM SET synchronous_standby_names = ''");
        env.ledger().execute("SELECT pg_reload_conf()");
        env.load().resume();
        env.waitUntil("the standby lags", () -> env.load().receipts().size() > lastKept + IDS_LOST_BEFORE_OLD_RUNS);
        env.load().pause();
        Path oldRunsMayEnd = env.directory.resolve("old-runs-may-end");
        List<Receipt> old = startRuns(env, oldRunsMayEnd);
        long lastLost = env.load().pause();

        primary.crash();
        standby.start();
        standby.promote();
        env.waitUntil(
                "the next id is that of an old run",
                () -> env.load().enqueue(DrillPayload.Act.RETURN, Duration.ZERO)
                        >= old.get(0).id() - 1);
        Path newRunsMayEnd = env.directory.resolve("new-runs-may-end");
        List<Receipt> fresh = startRuns(env, newRunsMayEnd);
        assertThat(fresh.stream().map(Receipt::id))
                .containsExactlyElementsOf(old.stream().map(Receipt::id).toList());

        Files.createFile(oldRunsMayEnd);
        old.forEach(receipt -> awaitEvent(env, HandlerEvent.Type.ENDED, receipt));
        env.load().resume();
        env.awaitAllWorking();
        env.pause(Duration.ofSeconds(2), 1000);
        for (Receipt receipt : fresh) {
            assertThat(env.queue().find(receipt.id()).orElseThrow().state())
                    .as("%s", receipt)
                    .isEqualTo(TaskState.RUNNING);
            assertThat(env.queue().history(receipt.id())).as("%s", receipt).isEmpty();
        }
        Files.createFile(newRunsMayEnd);

        DrillResults results = env.finishWork();
        checkReusedIds(env, results, old);
        assertThat(env.verify(withoutLoss(results, lastKept, lastLost)).deaths())
                .isEmpty();
    }

    /** One by one, so that they spread over the workers. */
    private static List<Receipt> startRuns(DrillEnvironment env, Path until) {
        List<Receipt> receipts = new ArrayList<>();
        for (int i = 0; i < OLD_RUNS; i++) {
            receipts.add(env.load().enqueueUntil(ACTS.get(i % ACTS.size()), until));
            awaitEvent(env, HandlerEvent.Type.STARTED, receipts.get(i));
        }
        return receipts;
    }

    private static void awaitEvent(DrillEnvironment env, HandlerEvent.Type type, Receipt receipt) {
        env.waitUntil(
                receipt + " has " + type,
                () -> env.events()
                        .anyMatch(event -> event.type() == type
                                && event.serial() == receipt.payload().serial()));
    }

    private static void checkReusedIds(DrillEnvironment env, DrillResults results, List<Receipt> old) {
        List<HandlerEvent> starts = results.events(HandlerEvent.Type.STARTED).toList();
        assertThat(starts.stream()
                        .collect(groupingBy(HandlerEvent::idempotencyKey, mapping(HandlerEvent::serial, toSet())))
                        .values())
                .as("the tasks of each idempotency key")
                .allMatch(serials -> serials.size() == 1);
        assertThat(starts.stream()
                        .collect(groupingBy(HandlerEvent::serial, mapping(HandlerEvent::idempotencyKey, toSet())))
                        .values())
                .as("the idempotency keys of each task")
                .allMatch(keys -> keys.size() == 1);
        long reused = starts.stream()
                .collect(groupingBy(HandlerEvent::task, mapping(HandlerEvent::serial, toSet())))
                .values()
                .stream()
                .filter(serials -> serials.size() > 1)
                .count();
        long inOneWorker = old.stream()
                .filter(receipt -> ranBesideItsSuccessor(results, receipt))
                .count();
        env.report("%s ids were reused, %s during the old run, and %s of those in the same worker"
                .formatted(reused, old.size(), inOneWorker));
        assertThat(inOneWorker)
                .as("ids with an old and a new run in one worker")
                .isPositive();
    }

    /** A later run of the new task, after it has failed once, does not count. */
    private static boolean ranBesideItsSuccessor(DrillResults results, Receipt old) {
        List<HandlerEvent> inOrder = results.events().get(old.id());
        return inOrder.stream()
                .filter(event -> event.type() == HandlerEvent.Type.ENDED
                        && event.serial() == old.payload().serial())
                .anyMatch(ended -> inOrder.subList(0, inOrder.indexOf(ended)).stream()
                        .anyMatch(earlier -> earlier.pid() == ended.pid() && earlier.serial() != ended.serial()));
    }

    /** The lost tasks are promised nothing. An earlier task may run again, since its claim or its outcome may be lost. */
    private static DrillResults withoutLoss(DrillResults results, long lastKept, long lastLost) {
        LongPredicate lost = serial -> serial > lastKept && serial <= lastLost;
        return new DrillResults(
                results.receipts().stream()
                        .filter(receipt -> !lost.test(receipt.payload().serial()))
                        .toList(),
                results.states(),
                results.entries(),
                results.events().values().stream()
                        .flatMap(List::stream)
                        .filter(event -> event.type() != HandlerEvent.Type.STARTED || event.serial() > lastLost)
                        .collect(groupingBy(HandlerEvent::task)),
                results.deaths(),
                results.faults());
    }
}
