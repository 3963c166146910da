package dev.cordon.testkit;

import static dev.cordon.TaskEvent.Type.INTERRUPTED;
import static dev.cordon.TaskEvent.Type.SUSPECTED;
import static dev.cordon.TaskEvent.Type.TIMED_OUT;
import static dev.cordon.TaskState.DELAYED;
import static dev.cordon.TaskState.FAILED;
import static dev.cordon.TaskState.QUARANTINED;
import static dev.cordon.TaskState.READY;
import static dev.cordon.TaskState.RUNNING;
import static dev.cordon.TaskState.SUCCEEDED;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.Backoff;
import dev.cordon.Death;
import dev.cordon.PermanentFailure;
import dev.cordon.QueueListener;
import dev.cordon.RawPayload;
import dev.cordon.Schedule;
import dev.cordon.Snooze;
import dev.cordon.StoreException;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.UniqueKey;
import dev.cordon.WorkReport;
import dev.cordon.Worker;
import dev.cordon.WorkerBuilder;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TestQueueTest {
    record Fetch(String url) {}

    static final TaskKind<Fetch> FETCH = TaskKind.of("fetch", Fetch.class);

    final TestQueue test = TestQueue.inMemory();
    final Instant start = test.now();
    final List<String> visited = new ArrayList<>();

    @Test
    void aKillerCostsThreeDeathsAndIsQuarantined() {
        long id = enqueue("huge");
        test.worker().handle(FETCH, (fetch, run) -> Crash.now()).start();
        test.advance(ofHours(1));

        assertThat(test.deaths()).hasSize(3).allMatch(death -> death.cause() == Death.Cause.LOCK_FREED);
        test.assertThat(id)
                .is(QUARANTINED)
                .hasAttempts(0)
                .hasInterruptions(3)
                .hasHistory(INTERRUPTED, INTERRUPTED, SUSPECTED, INTERRUPTED, TaskEvent.Type.QUARANTINED);
    }

    @Test
    void aKillerThenCostsOneDeathForEachCoolDownUntilItIsGivenUp() {
        long id = enqueue("huge");
        test.worker().handle(FETCH, (fetch, run) -> Crash.now()).start();
        test.advance(ofHours(25));
        assertThat(test.deaths()).hasSize(4);

        test.advance(ofDays(7));
        assertThat(test.deaths()).hasSize(6);
        test.assertThat(id).is(FAILED);
    }

    @Test
    void nothingCanSwallowACrashOrActAfterIt() {
        long id = enqueue("huge");
        List<Optional<String>> checkpoints = new ArrayList<>();
        test.worker()
                .handle(FETCH, (fetch, run) -> {
                    checkpoints.add(run.lastCheckpoint(String.class));
                    try {
                        Crash.now();
                    } catch (Throwable swallowed) {
                        assertThatThrownBy(() -> run.checkpoint("from beyond")).isInstanceOf(StoreException.class);
                        assertThatThrownBy(() -> enqueue("from beyond")).isInstanceOf(Crash.class);
                        assertThatThrownBy(() -> test.schedule("beyond", Schedule.every(ofHours(1)), FETCH.task(fetch)))
                                .isInstanceOf(Crash.class);
                    }
                })
                .start();
        test.advance(ofHours(1));

        test.assertThat(id).is(QUARANTINED).hasAttempts(0);
        assertThat(test.enqueued(FETCH)).hasSize(1);
        assertThat(checkpoints).hasSize(3).containsOnly(Optional.empty());
    }

    @Test
    void aCrashOnAThreadThatTheHandlerWaitsForIsADeath() {
        long id = enqueue("huge");
        test.worker()
                .handle(
                        FETCH,
                        (fetch, run) -> CompletableFuture.runAsync(Crash::now).join())
                .start();
        test.advance(ofHours(1));

        test.assertThat(id).is(QUARANTINED).hasAttempts(0);
    }

    @Test
    void tasksOwnedBesideAKillerAreInterruptedTooAndThenSucceed() {
        long neighbour = enqueue("slow");
        long killer = enqueue("huge");
        test.runsOf(FETCH).take(ofMinutes(1));
        test.runsOf(FETCH).matching(fetch -> fetch.url().equals("huge")).take(ofSeconds(10));
        test.runsOf(FETCH).matching(fetch -> fetch.url().equals("huge")).crash();
        startCrawler();

        test.advance(ofSeconds(15));
        test.assertThat(neighbour).hasInterruptions(1).hasAttempts(0);

        test.advance(ofHours(1));
        test.assertThat(neighbour).is(SUCCEEDED).hasAttempts(1);
        test.assertThat(killer).is(QUARANTINED);
        assertThat(visited).containsExactly("slow");
    }

    @Test
    void runsWithADurationOverlapUpToTheConcurrency() {
        List.of("a", "b", "c").forEach(this::enqueue);
        test.runsOf(FETCH).take(ofMinutes(5));
        crawler().concurrency(2).start();

        test.advance(ofMinutes(4));
        assertThat(test.tasks().inState(RUNNING).count()).isEqualTo(2);
        test.advance(ofMinutes(1));
        assertThat(visited).containsExactly("a", "b");
        test.advance(ofMinutes(5));
        assertThat(visited).containsExactly("a", "b", "c");
    }

    @Test
    void nothingRunsUntilTheClockIsMoved() {
        startCrawler();
        long id = enqueue("a");
        test.assertThat(id).is(READY);

        test.runDue();
        test.assertThat(id).is(SUCCEEDED);
        assertThat(test.clock().instant()).isEqualTo(start);
    }

    @ParameterizedTest
    @ValueSource(longs = {2, 300, 1_000, 2_500, 86_400_001})
    void aDelayedTaskRunsWhenItIsDueAndNoSooner(long millis) {
        startCrawler();
        test.runDue();
        long id = test.enqueue(FETCH.task(new Fetch("a")).delayedBy(ofMillis(millis)))
                .id();

        test.advance(ofMillis(millis - 1));
        test.assertThat(id).is(DELAYED).isDueAt(start.plusMillis(millis));
        test.advance(ofMillis(1));
        test.assertThat(id).is(SUCCEEDED);
    }

    @Test
    void aWeekOfAnHourlyScheduleRunsOnTheHourWithNoDeath() {
        List<Instant> times = new ArrayList<>();
        test.schedule("site", Schedule.every(ofHours(1)), FETCH.task(new Fetch("a")));
        test.worker().handle(FETCH, (fetch, run) -> times.add(test.now())).start();
        test.worker().handle(FETCH, (fetch, run) -> times.add(test.now())).start();
        test.advance(ofDays(7));

        assertThat(times)
                .isEqualTo(IntStream.rangeClosed(0, 168)
                        .mapToObj(hour -> start.plus(ofHours(hour)))
                        .toList());
        assertThat(test.deaths()).isEmpty();
        assertThat(test.tasks().count()).as("history within its retention").isBetween(24L, 25L);
    }

    @Test
    void theIdempotencyKeyLastsThroughRetriesAndChangesWithThePayload() {
        TaskKind<String> kind = TaskKind.of("pay", String.class).backoff(Backoff.fixed(Duration.ofMinutes(1)));
        List<String> keys = new ArrayList<>();
        test.worker()
                .handle(kind, (text, run) -> {
                    keys.add(run.idempotencyKey());
                    throw new IOException();
                })
                .start();

        for (String payload : List.of("first", "first", "second")) {
            test.enqueue(kind.task(payload).uniqueBy(UniqueKey.of("order").debouncing()));
            test.runDue();
        }

        assertThat(keys).hasSize(3);
        assertThat(keys.get(0)).isEqualTo(keys.get(1)).isNotEqualTo(keys.get(2));
    }

    @Test
    void crashingAfterTheWorkShowsWhetherAHandlerIsIdempotent() {
        long id = enqueue("a");
        test.runsOf(FETCH).nth(1).crashAfterWork();
        startCrawler();
        test.advance(ofMinutes(1));

        assertThat(visited).containsExactly("a", "a");
        test.assertThat(id).is(SUCCEEDED).hasAttempts(1).hasHistory(INTERRUPTED);
    }

    @Test
    void scriptedFailuresAreRetriedWithTheKindsBackoff() {
        long id = enqueue("a");
        test.runsOf(FETCH).first(2).fail(new IOException("refused"));
        startCrawler();
        test.runDue();
        test.assertThat(id).is(DELAYED).hasAttempts(1).hasErrorContaining("refused");

        test.advance(ofMinutes(1));
        test.assertThat(id).is(SUCCEEDED).hasAttempts(3);
    }

    @Test
    void aHangEndsAtTheKindsTimeout() {
        long id = enqueue("a");
        test.runsOf(FETCH).nth(1).hang();
        startCrawler();
        test.advance(ofHours(2));

        test.assertThat(id).is(SUCCEEDED).hasAttempts(2).hasHistory(TIMED_OUT);
        assertThat(test.history(id).get(0).at()).isEqualTo(start.plus(ofHours(1)));
    }

    @Test
    void aFixLetsAQuarantinedTaskSucceedAfterItsCoolDown() {
        long id = enqueue("huge");
        test.runsOf(FETCH).crash();
        startCrawler();
        test.advance(ofHours(23));
        test.runsOf(FETCH).runNormally();
        test.advance(ofHours(2));

        test.assertThat(id).is(SUCCEEDED).hasAttempts(1).hasInterruptions(0);
    }

    @Test
    void anOpenBreakerIsProbedWhenItsWaitIsOver() {
        TaskKind<Fetch> guarded = FETCH.circuitBreaker(CircuitBreakerConfig.custom()
                .minimumNumberOfCalls(2)
                .waitDurationInOpenState(ofMinutes(5))
                .build());
        long id = enqueue("a");
        test.runsOf(guarded).first(2).fail(new IOException());
        test.worker().handle(guarded, (fetch, run) -> {}).start();
        test.advance(ofHours(1));

        assertThat(test.assertThat(id).is(SUCCEEDED).status().endedAt().orElseThrow())
                .isBetween(start.plus(ofMinutes(5)), start.plus(ofMinutes(6)));
    }

    @Test
    void theClockJumpsWhileABreakerWaitsForATaskToProbeWith() {
        TaskKind<Fetch> guarded = FETCH.circuitBreaker(
                CircuitBreakerConfig.custom().minimumNumberOfCalls(2).build());
        long id = enqueue("a");
        test.runsOf(guarded).fail(new IOException());
        test.worker().handle(guarded, (fetch, run) -> {}).start();

        test.advance(ofDays(365));

        test.assertThat(id).is(FAILED).hasAttempts(40);
    }

    @Test
    void aKillFromOutsideInterruptsAndIsolatesNobody() {
        long id = enqueue("a");
        test.runsOf(FETCH).take(ofMinutes(1));
        startCrawler();
        test.advance(ofSeconds(30));
        test.killWorkers();
        test.advance(ofMinutes(2));

        test.assertThat(id).is(SUCCEEDED).hasHistory(INTERRUPTED);
        assertThat(test.workers()).hasSize(1);
    }

    @Test
    void closingAWorkerDrainsItAndHandsBackTheRest() {
        long quick = enqueue("quick");
        long slow = enqueue("slow");
        test.runsOf(FETCH).nth(1).take(ofSeconds(10));
        test.runsOf(FETCH).nth(2).take(ofMinutes(10));
        Worker worker = crawler().start();
        test.runDue();
        worker.close();

        test.assertThat(quick).is(SUCCEEDED);
        test.assertThat(slow).is(READY).hasAttempts(0).hasInterruptions(0);
        assertThat(test.workers()).isEmpty();
    }

    @Test
    void closingTheQueueCallsNoMoreHandlersAndStopsItsClock() {
        long id = enqueue("a");
        test.runsOf(FETCH).take(ofSeconds(10));
        startCrawler();
        test.advance(ofSeconds(5));

        test.close();

        assertThat(visited).isEmpty();
        test.assertThat(id).is(READY).hasAttempts(0).hasInterruptions(0);
        assertThatThrownBy(test::runDue).hasMessage("The queue is closed.");
    }

    @Test
    void aBatchJobIsRestartedUntilItIsIdle() throws InterruptedException {
        enqueue("huge");
        test.enqueue(FETCH.task(new Fetch("a")).delayedBy(ofSeconds(50)));
        test.runsOf(FETCH).matching(fetch -> fetch.url().equals("huge")).crash();

        assertThat(crawler().runUntilIdle()).isEqualTo(new WorkReport(1, 0, 1, 0, 0, false));
    }

    @Test
    void aHandlersAssertionErrorReachesTheTest() {
        enqueue("a");
        AssertionError failure = new AssertionError("wrong page");
        test.worker()
                .handle(FETCH, (fetch, run) -> {
                    throw new IllegalStateException(failure);
                })
                .start();

        assertThatThrownBy(test::runDue).isSameAs(failure);
    }

    @Test
    void anAssertionErrorThatFailsItsTaskForGoodReachesTheTest() {
        enqueue("a");
        AssertionError failure = new AssertionError("wrong page");
        test.worker()
                .handle(FETCH, (fetch, run) -> {
                    throw new PermanentFailure("gone", failure);
                })
                .start();

        assertThatThrownBy(test::runDue).isSameAs(failure);
    }

    @Test
    void workThatNeverEndsFailsClearly() {
        enqueue("a");
        test.worker()
                .handle(FETCH, (fetch, run) -> {
                    throw new Snooze(Duration.ZERO);
                })
                .start();

        assertThatThrownBy(test::runDue)
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("\"fetch\" has run 100,011 times");
    }

    @Test
    void aHandlerCannotMoveTheClock() {
        long id = enqueue("a");
        test.worker().handle(FETCH, (fetch, run) -> test.advance(ofSeconds(1))).start();
        test.runDue();

        test.assertThat(id).hasErrorContaining("runsOf(kind).take");
    }

    @Test
    void whatWasEnqueuedCanBeAssertedByPayload() {
        test.enqueue(FETCH.task(new Fetch("a")).uniqueBy("a").queue("slow").delayedBy(ofMinutes(5)));
        test.enqueue(FETCH.task(new Fetch("again")).uniqueBy("a"));

        assertThat(test.enqueued(FETCH)).containsExactly(new Fetch("a"));
        test.assertThat(FETCH, new Fetch("a")).isInQueue("slow").isDueAt(start.plus(ofMinutes(5)));
        assertThatThrownBy(() -> test.assertThat(FETCH, new Fetch("b")))
                .hasMessage(
                        "Expected a task of \"fetch\" with payload Fetch[url=b], but those enqueued are [Fetch[url=a]].");
    }

    @Test
    void aPayloadIsRememberedAsItWasEnqueuedAndNeedsNoEquals() {
        TaskKind<StringBuilder> kind = TaskKind.of("text", StringBuilder.class);
        StringBuilder reused = new StringBuilder("a");
        long first = test.enqueue(kind.task(reused)).id();
        test.enqueue(kind.task(reused.append("b")));

        assertThat(test.enqueued(kind)).map(String::valueOf).containsExactly("a", "ab");
        assertThat(test.assertThat(kind, new StringBuilder("a")).status().id()).isEqualTo(first);
    }

    @Test
    void anEqualPayloadMatchesThoughItsBytesDiffer() {
        record Headers(Map<String, String> values) {}
        TaskKind<Headers> kind = TaskKind.of("headers", Headers.class);
        Map<String, String> values = new LinkedHashMap<>(Map.of("a", "1"));
        values.put("b", "2");
        test.enqueue(kind.task(new Headers(values)));
        values.put("a", values.remove("a"));

        test.assertThat(kind, new Headers(values)).is(READY);
    }

    @Test
    void aMissingPayloadAmongManyIsReportedBriefly() {
        TaskKind<Integer> kind = TaskKind.of("number", int.class);
        test.enqueueAll(IntStream.range(0, 500).mapToObj(kind::task).toList());

        assertThatThrownBy(() -> test.assertThat(kind, -1)).hasMessageEndingWith("8, 9] and 490 more.");
    }

    @Test
    void scriptsApplyToRawPayloadsToo() {
        TaskKind<RawPayload> raw = TaskKind.of("fetch", RawPayload.class);
        long id = enqueue("huge");
        test.runsOf(raw).crash();
        test.worker().handle(raw, (payload, run) -> {}).start();

        test.advance(ofHours(1));

        test.assertThat(id).is(QUARANTINED);
    }

    @Test
    void aSchedulesLastTickCanBeAsserted() {
        test.schedule("site", Schedule.every(ofHours(1)), FETCH.task(new Fetch("a")));
        assertThatThrownBy(() -> test.assertThatLastTick("site")).hasMessageContaining("has no tick");
        test.runsOf(FETCH).crash();
        test.runsOf(FETCH).first(2).runNormally();
        startCrawler();

        test.advance(ofHours(3));

        test.assertThatLastTick("site").is(QUARANTINED);
    }

    @Test
    void aListenerIsCalledInOrderAndWhatItThrowsReachesTheTest() {
        List<String> heard = new ArrayList<>();
        test.listen(new QueueListener() {
            @Override
            public void onDeath(WorkerDeath death) {
                heard.add("death");
            }

            @Override
            public void onQuarantine(TaskTrouble task) {
                heard.add("quarantine");
            }

            @Override
            public void onFinalFailure(TaskTrouble task) {
                throw new AssertionError("gave up " + task.taskId());
            }
        });
        long id = enqueue("huge");
        test.worker().handle(FETCH, (fetch, run) -> Crash.now()).start();

        test.advance(ofHours(1));

        assertThat(heard).containsExactly("death", "death", "death", "quarantine");
        assertThatThrownBy(() -> test.advance(ofDays(7))).hasMessage("gave up " + id);
    }

    @Test
    void eachAssertionFailsWithTheTimeline() {
        long id = enqueue("a");
        test.runsOf(FETCH).fail(new PermanentFailure("gone"));
        startCrawler();
        test.runDue();

        assertThatThrownBy(() -> test.assertThat(id).is(SUCCEEDED)).hasMessage("""
                Task 1 of "fetch": expected its state to be SUCCEEDED, but found FAILED.
                  2030-01-01T00:00:00Z      ENQUEUED
                  2030-01-01T00:00:00Z      FAILED       dev.cordon.PermanentFailure: gone
                  2030-01-01T00:00:00Z      ENDED
                It is FAILED, with 1 attempts and 0 interruptions.""");
        List<Consumer<TaskAssert>> wrong = List.of(
                task -> task.hasAttempts(2),
                task -> task.hasInterruptions(1),
                task -> task.hasHistory(),
                task -> task.isInQueue("other"),
                task -> task.isDueAt(Instant.EPOCH),
                task -> task.hasErrorContaining("refused"));
        assertThat(wrong)
                .allSatisfy(assertion -> assertThatThrownBy(() -> assertion.accept(test.assertThat(id)))
                        .hasMessageContaining("ENQUEUED"));
        assertThatThrownBy(() -> test.assertThat(99)).hasMessageStartingWith("There is no task 99.");
    }

    @Test
    void anAssertionOnATaskThatNeverRanSaysWhatIsMissing() {
        long id = enqueue("a");
        long elsewhere = test.enqueue(FETCH.task(new Fetch("b")).queue("bulk")).id();
        assertThatThrownBy(() -> test.assertThat(id).is(SUCCEEDED)).hasMessageEndingWith("Did you call start()?");

        startCrawler();

        assertThatThrownBy(() -> test.assertThat(id).is(SUCCEEDED)).hasMessageEndingWith("runDue() and advance().");
        assertThatThrownBy(() -> test.assertThat(elsewhere).is(SUCCEEDED))
                .hasMessageContaining("No running worker handles \"fetch\" in the queue \"bulk\"");
    }

    private long enqueue(String url) {
        return test.enqueue(FETCH.task(new Fetch(url))).id();
    }

    private WorkerBuilder crawler() {
        return test.worker().handle(FETCH, (fetch, run) -> visited.add(fetch.url()));
    }

    private void startCrawler() {
        crawler().start();
    }
}
