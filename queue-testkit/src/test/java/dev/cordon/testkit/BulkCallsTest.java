package dev.cordon.testkit;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.Backoff;
import dev.cordon.Bulk;
import dev.cordon.BulkHandler;
import dev.cordon.BulkItem;
import dev.cordon.KeyOrder;
import dev.cordon.PermanentFailure;
import dev.cordon.Snooze;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.Worker;
import dev.cordon.WorkerBuilder;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BulkCallsTest {
    static final TaskKind<Integer> INDEX =
            TaskKind.of("index", Integer.class).timeout(ofSeconds(10)).backoff(Backoff.fixed(ofSeconds(5)));
    static final TaskKind<Integer> PLAIN = TaskKind.of("plain", Integer.class);

    final TestQueue test = TestQueue.inMemory();
    final List<List<Integer>> calls = new ArrayList<>();

    private WorkerBuilder worker(TaskKind<Integer> kind, Bulk bulk, BulkHandler<Integer> handler) {
        return test.worker().concurrency(2).handleBulk(kind, bulk, items -> {
            calls.add(items.stream().map(BulkItem::payload).toList());
            handler.handle(items);
        });
    }

    private Worker start(TaskKind<Integer> kind, Bulk bulk) {
        return worker(kind, bulk, items -> {}).start();
    }

    private static BulkHandler<Integer> throwingFor(int payload, Exception thrown) {
        return items -> {
            if (items.stream().anyMatch(item -> item.payload() == payload)) {
                throw thrown;
            }
        };
    }

    private void enqueue(TaskKind<Integer> kind, int count) {
        test.enqueueAll(IntStream.range(0, count).mapToObj(kind::task).toList());
    }

    private long count(TaskState state) {
        return test.tasks().inState(state).count();
    }

    private List<Integer> sizes() {
        return calls.stream().map(List::size).toList();
    }

    private void assertOthersSucceededAtTheFirstAttempt(TaskKind<Integer> kind, int count, int except) {
        IntStream.range(0, count)
                .filter(n -> n != except)
                .forEach(n -> test.assertThat(kind, n).is(TaskState.SUCCEEDED).hasAttempts(1));
    }

    @Test
    void aCallUsesOneSlotWhateverItsSize() {
        test.runsOf(INDEX).take(ofSeconds(1));
        enqueue(INDEX, 450);
        start(INDEX, Bulk.of(100));

        test.runDue();
        assertThat(count(TaskState.RUNNING)).isEqualTo(200);

        test.advance(ofSeconds(3));
        assertThat(sizes()).containsExactly(100, 100, 100, 100, 50);
        assertThat(count(TaskState.SUCCEEDED)).isEqualTo(450);
    }

    @Test
    void otherKindsOfTheQueueStillTakeOneSlotEach() {
        test.runsOf(INDEX).take(ofSeconds(1));
        test.runsOf(PLAIN).take(ofSeconds(1));
        test.enqueue(INDEX.task(-1));
        enqueue(PLAIN, 20);
        enqueue(INDEX, 30);
        worker(INDEX, Bulk.of(100), items -> {}).handle(PLAIN, (n, run) -> {}).start();

        test.runDue();

        assertThat(test.tasks().ofKind("plain").inState(TaskState.RUNNING).count())
                .isEqualTo(1);
        assertThat(test.tasks().ofKind("index").inState(TaskState.RUNNING).count())
                .isEqualTo(31);
    }

    @Test
    void aCallWaitsForMoreTasksUntilItsTimeIsOverOrItIsFull() {
        worker(INDEX, Bulk.of(3).maxWait(ofSeconds(30)), items -> {})
                .concurrency(1)
                .start();
        test.enqueue(INDEX.task(1));
        test.advance(ofSeconds(20));
        test.enqueue(INDEX.task(2));
        test.advance(ofMillis(9_999));
        assertThat(calls).isEmpty();

        test.advance(ofMillis(1));
        assertThat(calls).containsExactly(List.of(1, 2));

        enqueue(INDEX, 3);
        test.runDue();
        assertThat(sizes()).containsExactly(2, 3);
    }

    @Test
    void aCallStaysWithinItsBytesAndALargerPayloadGoesAlone() {
        test.runsOf(INDEX).take(ofSeconds(1));
        test.enqueueAll(IntStream.of(10, 11, 12, 13, 1_000_000_000, 14, 15)
                .mapToObj(INDEX::task)
                .toList());
        worker(INDEX, Bulk.of(100).maxBytes(6), items -> {}).concurrency(1).start();

        test.advance(ofSeconds(10));

        assertThat(calls).containsExactly(List.of(10, 11, 12), List.of(13), List.of(1_000_000_000), List.of(14, 15));
    }

    @Test
    void aCallThatHasAllTheWorkersBytesDoesNotWait() {
        enqueue(INDEX, 10);
        worker(INDEX, Bulk.of(100).maxWait(ofMinutes(1)), items -> {})
                .maxHeldBytes(5)
                .start();

        test.runDue();

        assertThat(sizes()).containsExactly(5, 5);
    }

    @Test
    void eachItemHasItsOwnOutcome() {
        enqueue(INDEX, 4);
        worker(
                        INDEX,
                        Bulk.of(10),
                        items -> items.forEach(item -> {
                            switch (item.payload()) {
                                case 1 -> item.fail(new IOException());
                                case 2 -> item.fail(new PermanentFailure("refused"));
                                case 3 -> item.fail(new Snooze(ofHours(5)));
                                default -> {}
                            }
                        }))
                .start();

        test.advance(ofMinutes(5));

        test.assertThat(INDEX, 0).is(TaskState.SUCCEEDED).hasAttempts(1);
        test.assertThat(INDEX, 1).is(TaskState.QUARANTINED).hasAttempts(10);
        test.assertThat(INDEX, 2).is(TaskState.FAILED).hasAttempts(1);
        test.assertThat(INDEX, 3).is(TaskState.DELAYED).hasAttempts(0);
    }

    @Test
    void anItemCannotBeFailedAfterItsCall() {
        List<BulkItem<Integer>> kept = new ArrayList<>();
        enqueue(INDEX, 1);
        worker(INDEX, Bulk.of(10), kept::addAll).start();
        test.runDue();

        assertThatThrownBy(() -> kept.get(0).fail(new IOException())).hasMessageContaining("has returned");
    }

    @Test
    void aPayloadThatDoesNotDecodeFailsAlone() {
        long bad = test.enqueue(TaskKind.of("index", String.class).task("text")).id();
        enqueue(INDEX, 3);
        start(INDEX, Bulk.of(10));

        test.runDue();

        assertThat(calls).containsExactly(List.of(0, 1, 2));
        assertThat(test.find(bad).orElseThrow().lastError().orElseThrow()).contains("did not decode");
        assertThat(count(TaskState.SUCCEEDED)).isEqualTo(3);
    }

    @Test
    void anItemThatMakesCallsThrowIsQuarantinedAndCostsTheOthersNoAttempt() {
        enqueue(INDEX, 100);
        worker(INDEX, Bulk.of(100), throwingFor(37, new IOException())).start();

        test.advance(ofMinutes(5));

        test.assertThat(INDEX, 37).is(TaskState.QUARANTINED).hasAttempts(10);
        assertOthersSucceededAtTheFirstAttempt(INDEX, 100, 37);
        assertThat(calls).hasSizeLessThanOrEqualTo(1 + 2 * 7 + 9);
    }

    @Test
    void severalWorkersFindSuchAnItemToo() {
        enqueue(INDEX, 300);
        for (int i = 0; i < 3; i++) {
            worker(INDEX, Bulk.of(100), throwingFor(37, new PermanentFailure("refused")))
                    .start();
        }

        test.runDue();

        test.assertThat(INDEX, 37).is(TaskState.FAILED).hasAttempts(1);
        assertOthersSucceededAtTheFirstAttempt(INDEX, 300, 37);
    }

    @Test
    void anOutageCostsFewerThanTwoCallsForEachFirstAttemptAndOneForEachRetry() {
        enqueue(INDEX, 128);
        worker(INDEX, Bulk.of(64), items -> {
                    throw new IOException();
                })
                .start();

        test.runDue();
        int first = calls.size();
        test.advance(ofSeconds(6));

        assertThat(first).isLessThan(2 * 128);
        assertThat(calls).hasSize(first + 128);
        IntStream.range(0, 128).forEach(n -> test.assertThat(INDEX, n).hasAttempts(2));
    }

    @Test
    void aBreakerCountsAFailedCallOnceAndEndsTheSplitting() {
        TaskKind<Integer> kind = INDEX.circuitBreaker(CircuitBreakerConfig.custom()
                .slidingWindowSize(4)
                .minimumNumberOfCalls(4)
                .waitDurationInOpenState(ofMinutes(1))
                .build());
        Instant back = test.now().plusSeconds(30);
        enqueue(kind, 100);
        worker(kind, Bulk.of(100), items -> {
                    if (test.now().isBefore(back)) {
                        throw new IOException();
                    }
                })
                .concurrency(1)
                .start();

        test.advance(ofSeconds(50));
        assertThat(calls).hasSize(4);

        test.advance(ofMinutes(1));
        assertOthersSucceededAtTheFirstAttempt(kind, 100, -1);
    }

    @Test
    void anErrorThatUnwindsACallNeitherCompletesNorBlamesItsItems() {
        enqueue(INDEX, 4);
        worker(INDEX, Bulk.of(4), items -> {
                    if (calls.size() == 1) {
                        items.get(0).process((n, run) -> {
                            throw new StackOverflowError();
                        });
                    }
                })
                .start();

        test.runDue();

        assertThat(sizes()).containsExactly(4, 2, 2);
        assertOthersSucceededAtTheFirstAttempt(INDEX, 4, -1);
    }

    /** Has no stack trace, like the Error by which a waiting run leaves its handler. */
    @Test
    void aWaitInTheWorkForOneItemLetsTheCallGoOn() {
        TaskKind<Integer> kind = INDEX.atMostOnce();
        enqueue(kind, 4);
        worker(
                        kind,
                        Bulk.of(4),
                        items -> items.forEach(item -> item.process((n, run) -> {
                            if (n == 1) {
                                run.sleep("nap", ofHours(1));
                            }
                        })))
                .start();

        test.runDue();

        assertThat(sizes()).containsExactly(4);
        test.assertThat(kind, 1).is(TaskState.DELAYED);
        assertOthersSucceededAtTheFirstAttempt(kind, 4, 1);
        test.advance(ofHours(2));
        test.assertThat(kind, 1).is(TaskState.SUCCEEDED).hasAttempts(1);
    }

    @Test
    void aWaitThatUnwindsACallOpensNoBreaker() {
        TaskKind<Integer> kind = INDEX.circuitBreaker(CircuitBreakerConfig.custom()
                .slidingWindowSize(1)
                .minimumNumberOfCalls(1)
                .build());
        enqueue(kind, 4);
        worker(kind, Bulk.of(4), items -> {
                    if (calls.size() == 1) {
                        items.get(0).run().sleep("nap", ofHours(1));
                    }
                })
                .start();

        test.runDue();

        assertThat(sizes()).containsExactly(4, 2, 1);
        test.assertThat(kind, 0).is(TaskState.DELAYED);
        assertOthersSucceededAtTheFirstAttempt(kind, 4, 0);
    }

    @Test
    void aSnoozeOfTheCallAppliesToEveryItem() {
        enqueue(INDEX, 5);
        worker(INDEX, Bulk.of(10), throwingFor(0, new Snooze(ofHours(1)))).start();

        test.advance(ofMinutes(1));

        assertThat(sizes()).containsExactly(5);
        assertThat(count(TaskState.DELAYED)).isEqualTo(5);
    }

    @Test
    void anAtMostOnceKindNeverSeesAnItemTwice() {
        TaskKind<Integer> kind = INDEX.atMostOnce();
        test.runsOf(kind).matching(n -> n == 7).hang();
        enqueue(kind, 15);
        worker(kind, Bulk.of(5), throwingFor(2, new IOException())).start();

        test.advance(ofHours(1));

        assertThat(calls).containsExactly(List.of(0, 1, 2, 3, 4), List.of(10, 11, 12, 13, 14));
        assertThat(count(TaskState.FAILED)).isEqualTo(10);
    }

    @Test
    void anItemThatMakesCallsTimeOutCostsTheOthersNoAttempt() {
        test.runsOf(INDEX).matching(n -> n == 5).hang();
        enqueue(INDEX, 16);
        start(INDEX, Bulk.of(16));

        test.advance(ofMinutes(10));

        test.assertThat(INDEX, 5).is(TaskState.QUARANTINED).hasAttempts(10);
        assertOthersSucceededAtTheFirstAttempt(INDEX, 16, 5);
    }

    @Test
    void anItemThatKillsItsWorkerIsQuarantinedAfterThreeDeathsAndNoOtherIs() {
        test.runsOf(INDEX).take(ofSeconds(1));
        test.runsOf(INDEX).matching(n -> n == 42).crash();
        enqueue(INDEX, 1000);
        start(INDEX, Bulk.of(100).maxWait(ofSeconds(5)));

        test.advance(ofMinutes(20));

        test.assertThat(INDEX, 42).is(TaskState.QUARANTINED);
        assertThat(test.deaths()).hasSize(3);
        assertOthersSucceededAtTheFirstAttempt(INDEX, 1000, 42);
    }

    @Test
    void soIsOneThatRunsOutOfMemory() {
        enqueue(INDEX, 200);
        worker(INDEX, Bulk.of(100), throwingFor(42, new IOException(new OutOfMemoryError())))
                .start();

        test.advance(ofMinutes(20));

        test.assertThat(INDEX, 42).is(TaskState.QUARANTINED);
        assertThat(test.deaths()).hasSize(3);
        assertOthersSucceededAtTheFirstAttempt(INDEX, 200, 42);
    }

    @Test
    void aStuckCallLosesOneThreadAndAfterARestartOnlyItsCauseIsQuarantined() {
        test.runsOf(INDEX).matching(n -> n == 5).ignoreStop();
        enqueue(INDEX, 60);
        Worker worker = worker(INDEX, Bulk.of(20), items -> {}).concurrency(1).start();

        test.advance(ofMinutes(5));
        assertThat(count(TaskState.SUCCEEDED)).isEqualTo(40);
        assertThat(count(TaskState.QUARANTINED)).isZero();
        assertThat(worker.restartReason().orElseThrow()).contains("A call for several tasks");

        test.killWorkers();
        test.advance(ofMinutes(5));
        test.assertThat(INDEX, 5).is(TaskState.QUARANTINED);
        assertOthersSucceededAtTheFirstAttempt(INDEX, 60, 5);
    }

    @Test
    void aCancelledItemNeitherStopsItsCallNorCountsAsStuck() {
        TaskKind<Integer> kind = INDEX.timeout(ofHours(1));
        test.runsOf(kind).take(ofMinutes(5));
        enqueue(kind, 3);
        start(kind, Bulk.of(10));
        test.advance(ofSeconds(1));

        test.tasks().withId(1).cancel();
        test.advance(ofMinutes(4));
        assertThat(test.overview().stuckRuns()).isZero();
        test.advance(ofMinutes(1));

        assertThat(calls).containsExactly(List.of(1, 2));
        test.assertThat(kind, 0).is(TaskState.CANCELLED);
        assertOthersSucceededAtTheFirstAttempt(kind, 3, 0);
    }

    @Test
    void aWorkerThatClosesHandsBackACallThatWaits() {
        TaskKind<Integer> kind = INDEX.atMostOnce();
        enqueue(kind, 3);
        Worker worker = start(kind, Bulk.of(10).maxWait(ofMinutes(1)));
        test.advance(ofSeconds(1));

        worker.close();

        assertThat(calls).isEmpty();
        assertThat(count(TaskState.READY)).isEqualTo(3);
    }

    @Test
    void aBatchJobWaitsForItsLastCall() throws InterruptedException {
        enqueue(INDEX, 25);

        long succeeded = worker(INDEX, Bulk.of(10).maxWait(ofSeconds(20)), items -> {})
                .runUntilIdle()
                .succeeded();

        assertThat(succeeded).isEqualTo(25);
        assertThat(sizes()).containsExactly(10, 10, 5);
    }

    @Test
    void aLimitCountsTasksAndACallDoesNotWaitForMore() {
        TaskKind<Integer> kind = INDEX.maxRunning(7);
        enqueue(kind, 21);
        start(kind, Bulk.of(100).maxWait(ofMinutes(1)));

        test.runDue();

        assertThat(sizes()).containsExactly(7, 7, 7);
    }

    @Test
    void aRateCountsTasksAndTheirCallStartsAtOnce() {
        TaskKind<Integer> kind = INDEX.rateLimit(10, ofMinutes(1));
        enqueue(kind, 25);
        start(kind, Bulk.of(100).maxWait(ofSeconds(30)));

        test.runDue();
        assertThat(sizes()).containsExactly(10);

        test.advance(ofSeconds(130));
        assertThat(count(TaskState.SUCCEEDED)).isEqualTo(25);
    }

    @Test
    void aCallHasOneTaskOfEachOrderedKey() {
        TaskKind<Integer> kind = INDEX.order(KeyOrder.STRICT);
        test.enqueueAll(IntStream.range(0, 15)
                .mapToObj(n -> kind.task(n).flowKey("key " + n % 5))
                .toList());
        start(kind, Bulk.of(100));

        test.runDue();

        assertThat(calls.stream().map(call -> call.stream().sorted().toList()))
                .containsExactly(List.of(0, 1, 2, 3, 4), List.of(5, 6, 7, 8, 9), List.of(10, 11, 12, 13, 14));
    }

    @Test
    void aScriptedFailureIsThatOfOneItem() {
        test.runsOf(INDEX).nth(2).fail(new PermanentFailure("refused"));
        enqueue(INDEX, 3);
        start(INDEX, Bulk.of(10));

        test.runDue();

        assertThat(calls).containsExactly(List.of(0, 2));
        test.assertThat(INDEX, 1).is(TaskState.FAILED);
    }

    @Test
    void settingsOutOfRangeAreRefused() {
        assertThatThrownBy(() -> Bulk.of(0)).hasMessage("maxItems is 0; it must be from 1 to 10000.");
        assertThatThrownBy(() -> Bulk.of(1).maxBytes(0)).hasMessageContaining("maxBytes");
        assertThatThrownBy(() -> Bulk.of(1).maxWait(ofMinutes(2))).hasMessageContaining("at most 1 minute");
    }
}
