package dev.cordon.testkit;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.cordon.Batch;
import dev.cordon.BatchStatus;
import dev.cordon.Bulk;
import dev.cordon.Finding;
import dev.cordon.Handler;
import dev.cordon.KeyOrder;
import dev.cordon.PermanentFailure;
import dev.cordon.Snooze;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.UniqueKey;
import dev.cordon.WorkReport;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests limits and batches with whole workers. */
class TestQueueFlowControlTest {
    static final TaskKind<String> FETCH = TaskKind.of("fetch", String.class);
    static final TaskKind<String> REPORT = TaskKind.of("report", String.class);

    final TestQueue test = TestQueue.inMemory();
    final Instant start = test.now();
    final List<String> done = new ArrayList<>();
    final Handler<String> note = (payload, run) -> done.add(payload);

    @Test
    void aKindIsLimitedPerWorkerAndOtherWorkFillsTheRest() {
        TaskKind<String> hungry = FETCH.maxRunningPerWorker(2);
        test.runsOf(hungry).take(ofMinutes(1));
        test.runsOf(REPORT).take(ofMinutes(1));
        enqueue(20, hungry.task("big"));
        enqueue(40, REPORT.task("small"));
        IntStream.range(0, 2)
                .forEach(n ->
                        test.worker().handle(hungry, note).handle(REPORT, note).start());
        test.advance(ofMinutes(2));

        assertThat(done).hasSize(32).filteredOn("big"::equals).hasSize(4);
    }

    @Test
    void aBulkItemHoldsItsOwnKeyUntilTheClockReachesTheEnd() {
        Map<String, Duration> times = new HashMap<>();
        test.worker()
                .handleBulk(
                        FETCH,
                        Bulk.of(10),
                        items -> items.forEach(item -> {
                            if (item.payload().equals("refused") && test.now().isBefore(start.plus(ofHours(1)))) {
                                item.fail(Snooze.wholeKey(ofHours(3)));
                            } else {
                                times.put(item.payload(), Duration.between(start, test.now()));
                            }
                        }))
                .start();
        enqueue(1, FETCH.task("refused").flowKey("a"));
        enqueue(1, FETCH.task("beside").flowKey("b"));
        test.advance(ofMinutes(1));
        enqueue(1, FETCH.task("held").flowKey("a"));
        enqueue(1, FETCH.task("free").flowKey("b"));

        test.advance(ofHours(2));
        assertThat(times).containsOnlyKeys("beside", "free");
        assertThat(test.overview().findings()).singleElement().satisfies(finding -> {
            assertThat(finding.type()).isEqualTo(Finding.Type.LIMITED);
            assertThat(finding.toString()).contains("a snooze holds its key \"a\" for another 59 min");
        });

        test.tasks().inState(TaskState.DELAYED).delete();
        test.advance(ofHours(2));
        assertThat(times.get("held")).isBetween(ofHours(3), ofHours(3).plusSeconds(2));
    }

    @Test
    void aJobLeavesTheTasksOfAKeyThatIsHeldForLongAsDelayed() throws InterruptedException {
        enqueue(3, FETCH.task("hi").flowKey("a"));
        test.runsOf(FETCH).nth(1).fail(Snooze.wholeKey(ofHours(1)));

        WorkReport report = test.worker().concurrency(1).handle(FETCH, note).runUntilIdle();

        assertThat(report).isEqualTo(new WorkReport(0, 0, 0, 0, 3, false));
    }

    @Test
    void aRateIsUsedInFullAndNeverPassed() {
        TaskKind<String> kind = FETCH.rateLimit(10, ofMinutes(1));
        List<Duration> times = new ArrayList<>();
        enqueue(35, kind.task("hi"));
        IntStream.range(0, 3)
                .forEach(n -> test.worker()
                        .handle(kind, (payload, run) -> times.add(Duration.between(start, test.now())))
                        .start());
        test.advance(ofHours(1));

        assertThat(times)
                .isEqualTo(
                        IntStream.range(0, 35).mapToObj(n -> ofMinutes(n / 10)).toList());
    }

    @Test
    void oneTenantsBacklogDoesNotStarveAnothers() {
        test.runsOf(FETCH).take(ofSeconds(1));
        enqueue(5000, FETCH.task("large").flowKey("large"));
        test.worker().concurrency(4).handle(FETCH, note).start();
        test.advance(ofSeconds(10));
        enqueue(10, FETCH.task("small").flowKey("small"));
        test.advance(ofSeconds(6));

        assertThat(done).hasSize(64).filteredOn("small"::equals).hasSize(10);
    }

    @Test
    void slowLimitedWorkGetsSlotsBesideABacklogThatIsPrefetched() {
        TaskKind<String> limited = FETCH.maxRunning(1);
        test.runsOf(REPORT).take(ofMillis(1));
        test.runsOf(limited).take(ofMillis(100));
        enqueue(20_000, REPORT.task("quick"));
        test.worker().concurrency(4).handle(limited, note).handle(REPORT, note).start();
        test.advance(ofSeconds(1));
        enqueue(5, limited.task("limited"));
        test.advance(ofSeconds(2));

        assertThat(done).filteredOn("limited"::equals).hasSize(5);
        assertThat(done.size()).isBetween(10_000, 15_000);
    }

    @Test
    void quickTasksWithKeysArePrefetchedWithinTheirLimits() {
        TaskKind<String> kind = FETCH.maxRunningPerKey(1);
        test.runsOf(kind).take(ofMillis(1));
        IntStream.range(0, 20).forEach(key -> enqueue(50, kind.task("hi").flowKey("key" + key)));
        List<Long> held = new ArrayList<>();
        test.worker()
                .concurrency(2)
                .handle(
                        kind,
                        (payload, run) ->
                                held.add(test.tasks().inState(TaskState.RUNNING).count()))
                .start();
        test.advance(ofSeconds(1));

        assertThat(held).hasSize(1000).contains(20L).allMatch(count -> count <= 20);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 1000})
    void quickTasksWithKeysArePrefetchedAndStillLeaveSlotsForSlowWorkWithout(int keys) {
        test.runsOf(FETCH).take(ofMillis(1));
        test.runsOf(REPORT).take(ofMillis(100));
        test.enqueueAll(IntStream.range(0, 12_000)
                .mapToObj(n -> FETCH.task("quick").flowKey("key " + n % keys))
                .toList());
        test.worker().concurrency(4).handle(FETCH, note).handle(REPORT, note).start();
        test.advance(ofMillis(1100));
        assertThat(test.tasks().inState(TaskState.RUNNING).count()).isGreaterThan(4);

        enqueue(10, REPORT.task("slow"));
        test.advance(ofSeconds(1));
        assertThat(done).filteredOn("slow"::equals).hasSize(10);
        assertThat(done.size()).isBetween(5000, 12_000);
    }

    @Test
    void aKillerAtTheHeadOfAKeyBlocksOnlyThatKeyUntilItIsCancelled() throws InterruptedException {
        TaskKind<String> kind = FETCH.order(KeyOrder.STRICT);
        test.runsOf(kind).matching("killer"::equals).crash();
        long killer = test.enqueue(kind.task("killer").flowKey("a")).id();
        test.enqueueAll(List.of(
                kind.task("a2").flowKey("a"),
                kind.task("a3").flowKey("a"),
                kind.task("b1").flowKey("b")));

        assertThat(test.worker().handle(kind, note).runUntilIdle())
                .extracting(WorkReport::quarantined, WorkReport::held)
                .containsExactly(1L, 2L);
        assertThat(test.deaths()).hasSize(3);
        test.tasks().withId(killer).cancel();
        test.worker().handle(kind, note).runUntilIdle();
        assertThat(done).containsSubsequence("b1", "a2", "a3").doesNotContain("killer");
    }

    @Test
    void aTaskThatDoesNotFitItsKindIsRefused() {
        TaskKind<String> kind = FETCH.order(KeyOrder.STRICT);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> test.enqueue(kind.task("hi")))
                .withMessageContaining("flowKey(key)");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> test.enqueue(kind.task("hi").flowKey("a").priority(1)))
                .withMessageContaining("priority");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> FETCH.maxRunning(0))
                .withMessageContaining("maxRunning");
        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        test.enqueueBatch(Batch.named("b").then(FETCH.task("hi").uniqueBy("k")), List.of()))
                .withMessageContaining("follow-up");
    }

    @Test
    void aJobRunsUntilItsBatchAndTheFollowUpHaveEndedThroughACrash() throws InterruptedException {
        test.enqueueBatch(Batch.named("crawl").then(REPORT.task("report")), List.of(FETCH.task("/")));
        enqueue(1, FETCH.task("unrelated").delayedBy(ofDays(1)));
        test.runsOf(FETCH).nth(2).crashAfterWork();

        BatchStatus result = test.worker()
                .handle(FETCH, (page, run) -> {
                    if (page.length() < 3) {
                        test.enqueueAll(Stream.of("a", "b")
                                .map(link -> FETCH.task(page + link)
                                        .uniqueBy(UniqueKey.of(page + link).heldAfterEnd(ofDays(1)))
                                        .inBatch("crawl")
                                        .delayedBy(ofMinutes(5)))
                                .toList());
                    }
                })
                .handle(
                        REPORT,
                        (payload, run) -> done.add(run.batch()
                                .map(batch -> batch.state() + " " + batch.succeeded())
                                .orElseThrow()))
                .runUntilEnded("crawl");

        assertThat(done).containsExactly("SUCCEEDED 7");
        assertThat(result.exitCode()).isZero();
        assertThat(test.now()).isBefore(start.plus(ofMinutes(11)));
    }

    @ParameterizedTest
    @CsvSource({"fetch, true, OPEN", "fetch, false, FAILED", "report, false, SUCCEEDED"})
    void aJobAsksForAttentionIfATaskOrTheFollowUpGoesWrong(String kind, boolean kills, BatchStatus.State state)
            throws InterruptedException {
        test.enqueueBatch(Batch.named("crawl").then(REPORT.task("report")), List.of(FETCH.task("/")));
        Runs<String> runs = test.runsOf(TaskKind.of(kind, String.class));
        if (kills) {
            runs.crash();
        } else {
            runs.fail(new PermanentFailure("gone"));
        }

        BatchStatus result =
                test.worker().handle(FETCH, note).handle(REPORT, note).runUntilEnded("crawl");

        assertThat(result).extracting(BatchStatus::state, BatchStatus::exitCode).containsExactly(state, 65);
    }

    @Test
    void aJobIsStuckBehindAFailedTaskOfAnOrderedKeyAndEndsOnceThatIsDeleted() throws InterruptedException {
        TaskKind<String> kind = FETCH.order(KeyOrder.STRICT);
        long head = test.enqueue(kind.task("bad").flowKey("a")).id();
        test.enqueueBatch(
                Batch.named("job").then(REPORT.task("report")),
                List.of(kind.task("held up").flowKey("a")));
        test.runsOf(kind).nth(1).fail(new PermanentFailure("no"));

        assertThat(test.worker().handle(kind, note).runUntilEnded("job").stuck())
                .isTrue();
        test.tasks().withId(head).delete();
        test.worker().handle(kind, note).handle(REPORT, note).runUntilIdle();
        assertThat(done).containsExactly("held up", "report");
    }

    @Test
    void aJobForAnUnknownBatchIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> test.worker().handle(FETCH, note).runUntilEnded("typo"))
                .withMessageContaining("\"typo\"");
    }

    private void enqueue(int count, Task<String> task) {
        test.enqueueAll(Collections.nCopies(count, task));
    }
}
