package dev.cordon.it.fault;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.TaskState;
import dev.cordon.it.fault.Load.Receipt;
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

    private static final List<Chore.Act> ACTS = List.of(Chore.Act.RETURN, Chore.Act.COMMIT, Chore.Act.FAIL_ONCE);

    @Override
    public void run(Rig rig) throws Exception {
        EmbeddedDatabase primary = rig.closing(TestDatabase.embedded());
        EmbeddedDatabase standby = rig.closing(primary.standby());
        String url = FailoverDrill.primaryOf(primary.jdbcUrl(), standby.jdbcUrl());
        rig.open(url);
        rig.startWorkers(
                3,
                url,
                Stream.concat(Rig.SHORT_WAITS.stream(), Stream.of("-Dconcurrency=32"))
                        .toList());
        rig.pause(Duration.ofSeconds(2), 1000);

        long lastKept = rig.load().pause();
        standby.stop();
        rig.ledger().execute("ALTER SYSTEM SET synchronous_standby_names = ''");
        rig.ledger().execute("SELECT pg_reload_conf()");
        rig.load().resume();
        rig.waitUntil("the standby lags", () -> rig.load().receipts().size() > lastKept + IDS_LOST_BEFORE_OLD_RUNS);
        rig.load().pause();
        Path oldRunsMayEnd = rig.directory.resolve("old-runs-may-end");
        List<Receipt> old = startRuns(rig, oldRunsMayEnd);
        long lastLost = rig.load().pause();

        primary.crash();
        standby.start();
        standby.promote();
        rig.waitUntil(
                "the next id is that of an old run",
                () -> rig.load().enqueue(Chore.Act.RETURN, Duration.ZERO)
                        >= old.get(0).id() - 1);
        Path newRunsMayEnd = rig.directory.resolve("new-runs-may-end");
        List<Receipt> fresh = startRuns(rig, newRunsMayEnd);
        assertThat(fresh.stream().map(Receipt::id))
                .containsExactlyElementsOf(old.stream().map(Receipt::id).toList());

        Files.createFile(oldRunsMayEnd);
        old.forEach(receipt -> awaitRemark(rig, Remark.Type.ENDED, receipt));
        rig.load().resume();
        rig.awaitAllWorking();
        rig.pause(Duration.ofSeconds(2), 1000);
        for (Receipt receipt : fresh) {
            assertThat(rig.queue().find(receipt.id()).orElseThrow().state())
                    .as("%s", receipt)
                    .isEqualTo(TaskState.RUNNING);
            assertThat(rig.queue().history(receipt.id())).as("%s", receipt).isEmpty();
        }
        Files.createFile(newRunsMayEnd);

        Evidence evidence = rig.settle();
        checkReusedIds(rig, evidence, old);
        assertThat(rig.audit(withoutLoss(evidence, lastKept, lastLost)).deaths())
                .isEmpty();
    }

    /** One by one, so that they spread over the workers. */
    private static List<Receipt> startRuns(Rig rig, Path until) {
        List<Receipt> receipts = new ArrayList<>();
        for (int i = 0; i < OLD_RUNS; i++) {
            receipts.add(rig.load().enqueueUntil(ACTS.get(i % ACTS.size()), until));
            awaitRemark(rig, Remark.Type.STARTED, receipts.get(i));
        }
        return receipts;
    }

    private static void awaitRemark(Rig rig, Remark.Type type, Receipt receipt) {
        rig.waitUntil(
                receipt + " has " + type,
                () -> rig.remarks()
                        .anyMatch(remark -> remark.type() == type
                                && remark.serial() == receipt.chore().serial()));
    }

    private static void checkReusedIds(Rig rig, Evidence evidence, List<Receipt> old) {
        List<Remark> starts = evidence.remarks(Remark.Type.STARTED).toList();
        assertThat(starts.stream()
                        .collect(groupingBy(Remark::idempotencyKey, mapping(Remark::serial, toSet())))
                        .values())
                .as("the tasks of each idempotency key")
                .allMatch(serials -> serials.size() == 1);
        assertThat(starts.stream()
                        .collect(groupingBy(Remark::serial, mapping(Remark::idempotencyKey, toSet())))
                        .values())
                .as("the idempotency keys of each task")
                .allMatch(keys -> keys.size() == 1);
        long reused =
                starts.stream().collect(groupingBy(Remark::task, mapping(Remark::serial, toSet()))).values().stream()
                        .filter(serials -> serials.size() > 1)
                        .count();
        long inOneWorker = old.stream()
                .filter(receipt -> ranBesideItsSuccessor(evidence, receipt))
                .count();
        rig.report("%s ids were reused, %s during the old run, and %s of those in the same worker"
                .formatted(reused, old.size(), inOneWorker));
        assertThat(inOneWorker)
                .as("ids with an old and a new run in one worker")
                .isPositive();
    }

    /** A later run of the new task, after it has failed once, does not count. */
    private static boolean ranBesideItsSuccessor(Evidence evidence, Receipt old) {
        List<Remark> inOrder = evidence.remarks().get(old.id());
        return inOrder.stream()
                .filter(remark -> remark.type() == Remark.Type.ENDED
                        && remark.serial() == old.chore().serial())
                .anyMatch(ended -> inOrder.subList(0, inOrder.indexOf(ended)).stream()
                        .anyMatch(earlier -> earlier.pid() == ended.pid() && earlier.serial() != ended.serial()));
    }

    /** The lost tasks are promised nothing. An earlier task may run again, since its claim or its outcome may be lost. */
    private static Evidence withoutLoss(Evidence evidence, long lastKept, long lastLost) {
        LongPredicate lost = serial -> serial > lastKept && serial <= lastLost;
        return new Evidence(
                evidence.receipts().stream()
                        .filter(receipt -> !lost.test(receipt.chore().serial()))
                        .toList(),
                evidence.states(),
                evidence.entries(),
                evidence.remarks().values().stream()
                        .flatMap(List::stream)
                        .filter(remark -> remark.type() != Remark.Type.STARTED || remark.serial() > lastLost)
                        .collect(groupingBy(Remark::task)),
                evidence.deaths(),
                evidence.strikes());
    }
}
