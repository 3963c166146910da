package dev.cordon.testkit;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Death;
import dev.cordon.Finding;
import dev.cordon.Handler;
import dev.cordon.KindStatus;
import dev.cordon.Retention;
import dev.cordon.Schedule;
import dev.cordon.Snooze;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.UniqueKey;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Containment must find the killer without making healthy work pay for it. */
class BystanderTest {
    static final int KILLER = -1;
    static final Retention ALL = Retention.defaults().maxAge(ofDays(30));
    static final TaskKind<Integer> WORK = TaskKind.of("work", Integer.class).retention(ALL);
    static final TaskKind<Integer> QUICK = TaskKind.of("quick", Integer.class).retention(ALL);
    static final TaskKind<Integer> LONG = TaskKind.of("long", Integer.class).retention(ALL);
    static final Handler<Integer> NOTHING = (payload, run) -> {};

    final TestQueue test = TestQueue.inMemory();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSuspectWaitsForALongRunAndQuickWorkGoesOn(boolean sameKind) {
        TaskKind<Integer> quick = sameKind ? LONG : QUICK;
        test.runsOf(WORK).matching(payload -> payload == KILLER).crash();
        test.runsOf(quick).take(ofSeconds(2));
        test.runsOf(LONG).matching(payload -> payload == 0).take(ofMinutes(55));
        test.worker()
                .handle(WORK, NOTHING)
                .handle(QUICK, NOTHING)
                .handle(LONG, NOTHING)
                .start();
        long killer = test.enqueue(WORK.task(KILLER)).id();
        test.advance(ofMinutes(1));
        long slow = test.enqueue(LONG.task(0)).id();
        test.advance(ofMinutes(1));

        test.tasks().withId(killer).release();
        for (int i = 1; i <= 360; i++) {
            test.enqueue(quick.task(i));
            test.advance(ofSeconds(10));
            if (i == 100) {
                assertThat(finding(Finding.Type.ISOLATION_WAITING))
                        .contains("\"work\"", "task %s of \"long\"".formatted(slow));
            }
        }

        test.assertThat(slow).is(TaskState.SUCCEEDED).hasHistory();
        test.assertThat(killer).is(TaskState.QUARANTINED).hasInterruptions(4);
        assertThat(succeeded(quick))
                .filteredOn(task -> task.id() != slow)
                .hasSize(360)
                .allMatch(task -> latency(task) <= 30);
        assertThat(test.overview().findings()).extracting(Finding::type).doesNotContain(Finding.Type.ISOLATION_WAITING);
    }

    @Test
    void aSuspectRunsInTheEndThoughLongWorkNeverRunsOut() {
        test.runsOf(WORK).crash();
        test.runsOf(LONG).take(payload -> ofMinutes(20 + payload % 7));
        test.worker().concurrency(4).handle(WORK, NOTHING).handle(LONG, NOTHING).start();
        long killer = test.enqueue(WORK.task(KILLER)).id();
        test.advance(ofMinutes(1));
        enqueue(LONG, 200);
        test.advance(ofMinutes(1));

        test.tasks().withId(killer).release();
        test.advance(ofMinutes(60));

        test.assertThat(killer).hasInterruptions(4);
        assertThat(test.deaths().get(0).tasks()).singleElement().matches(Death.HeldTask::alone);
    }

    @Test
    void killersThatLeaveQuarantineTogetherHardlyDelayTheirKind() {
        test.runsOf(WORK).take(ofSeconds(1));
        test.runsOf(WORK).matching(payload -> payload < 0).crash();
        test.worker().concurrency(2).handle(WORK, NOTHING).start();
        for (int i = 1; i <= 50; i++) {
            test.enqueue(WORK.task(-i));
            test.advance(ofMinutes(1));
            test.enqueue(WORK.task(i));
            test.advance(ofMinutes(1));
        }
        assertThat(test.tasks().release().count()).isEqualTo(50);

        for (int i = 0; i < 1800; i++) {
            test.enqueue(WORK.task(100 + i));
            test.advance(ofSeconds(1));
        }
        test.advance(ofMinutes(1));

        assertThat(test.deaths()).hasSize(200);
        assertThat(succeeded(WORK)).hasSize(1850).allMatch(task -> latency(task) <= 30);
    }

    @Test
    void aSnoozeClearsATaskAndItsKind() {
        test.runsOf(WORK).take(ofSeconds(30));
        test.worker()
                .handle(WORK, (payload, run) -> {
                    throw new Snooze(ofMinutes(30));
                })
                .start();
        long id = test.enqueue(WORK.task(1)).id();

        for (int kills = 0; kills < 8; kills++) {
            do {
                test.advance(ofSeconds(20));
            } while (test.find(id).orElseThrow().state() != TaskState.RUNNING);
            test.killWorkers();
            test.advance(ofHours(2));
            test.assertThat(id).hasInterruptions(0);
        }

        assertThat(test.deaths())
                .hasSize(8)
                .allMatch(death -> !death.tasks().get(0).alone());
        assertThat(test.history(id))
                .extracting(TaskEvent::type)
                .containsOnly(TaskEvent.Type.INTERRUPTED, TaskEvent.Type.SNOOZED);
    }

    @ParameterizedTest
    @CsvSource({"false, 0", "false, 10", "true, 0", "true, 10"})
    void anApplicationThatDiesByItselfEveryTwentyMinutesKeepsMostOfItsWork(boolean atRandom, int schedules) {
        Random random = new Random(schedules);
        test.runsOf(WORK).take(payload -> ofSeconds(300 + new SplittableRandom(payload).nextInt(600)));
        test.runsOf(LONG).take(payload -> ofSeconds(300 + random.nextInt(600)));
        test.worker().concurrency(8).handle(WORK, NOTHING).handle(LONG, NOTHING).start();
        enqueue(WORK, 1500);
        IntStream.range(0, schedules)
                .forEach(n -> test.schedule(
                        "s" + n, Schedule.every(ofMinutes(61 + n)), LONG.task(n).priority(1)));

        Instant end = test.now().plus(ofDays(1));
        while (test.now().isBefore(end)) {
            test.advance(ofSeconds(atRandom ? 1 + (long) (1200 * random.nextExponential()) : 1200));
            test.killWorkers();
        }

        int done = succeeded(WORK).size() + succeeded(LONG).size();
        System.out.printf(
                "Killed every 20 min (at random: %s, %s schedules): %s tasks, %s ticks%n",
                atRandom, schedules, done, succeeded(LONG).size());
        // With no containment at all, 881 finish.
        assertThat(done).isGreaterThan(881 * 8 / 10);
        assertThat(succeeded(LONG)).hasSizeGreaterThanOrEqualTo(schedules * 22 * 8 / 10);
        // Until some deaths have shown that workers die anyway, three at random cannot be told from a killer.
        assertThat(test.deaths())
                .filteredOn(death -> !atRandom || death.id() > 20)
                .allMatch(death -> death.culprit().isEmpty());
    }

    @Test
    void killersOfAnAtMostOnceKindSlowNothingMoreThanOrdinaryOnes() {
        double ordinary = secondsWithKillers(WORK);
        double atMostOnce = secondsWithKillers(WORK.atMostOnce());

        System.out.printf("2%% killers: %s s for an ordinary kind, %s s at most once%n", ordinary, atMostOnce);
        assertThat(atMostOnce).isLessThanOrEqualTo(ordinary);
    }

    private static double secondsWithKillers(TaskKind<Integer> kind) {
        TestQueue queue = TestQueue.inMemory();
        Instant start = queue.now();
        Random random = new Random(1);
        queue.runsOf(kind).take(payload -> ofSeconds(1 + Math.floorMod(payload, 9)));
        queue.runsOf(QUICK).take(payload -> ofSeconds(1 + payload % 19));
        queue.runsOf(kind).matching(payload -> payload < 0).crash();
        queue.worker()
                .concurrency(16)
                .handle(kind, NOTHING)
                .handle(QUICK, NOTHING)
                .start();
        for (int i = 1; i <= 1000; i++) {
            queue.enqueueAll(List.of(kind.task(random.nextInt(50) == 0 ? -i : i), QUICK.task(i)));
        }
        for (int i = 0;
                i < 5000
                        && queue.tasks()
                                        .ofKind("quick")
                                        .inState(TaskState.SUCCEEDED)
                                        .count()
                                < 1000;
                i++) {
            queue.advance(ofSeconds(10));
            assertThat(!kind.isAtMostOnce() || queue.workers().stream().allMatch(worker -> worker.withheldSlots() == 0))
                    .isTrue();
        }
        return Duration.between(start, queue.now()).toSeconds();
    }

    @Test
    void theOtherRunsFinishAfterOneRunsOutOfMemory() {
        TaskKind<Integer> once = QUICK.atMostOnce();
        test.runsOf(once).take(ofSeconds(10));
        test.runsOf(WORK).fail(new ExecutionException(new OutOfMemoryError("Requested array size exceeds VM limit")));
        test.worker().handle(WORK, NOTHING).handle(once, NOTHING).start();
        enqueue(once, 5);
        long killer = test.enqueue(WORK.task(KILLER)).id();

        test.advance(ofMinutes(5));

        test.assertThat(killer).is(TaskState.QUARANTINED);
        assertThat(succeeded(once)).hasSize(5);
        assertThat(test.deaths()).hasSize(3).allMatch(death -> death.tasks().size() == 1);
    }

    @Test
    void aRunThatOutlastsTheDrainAfterAnOutOfMemoryErrorIsInterrupted() {
        test.runsOf(LONG).take(ofMinutes(30));
        test.runsOf(WORK).nth(1).fail(new ExecutionException(new OutOfMemoryError()));
        test.worker().handle(WORK, NOTHING).handle(LONG, NOTHING).start();
        long slow = test.enqueue(LONG.task(1)).id();
        long other = test.enqueue(WORK.task(1)).id();

        test.advance(ofMinutes(1));

        test.assertThat(slow).is(TaskState.RUNNING).hasInterruptions(1);
        test.assertThat(other).is(TaskState.SUCCEEDED);
    }

    @ParameterizedTest
    @CsvSource({
        "1, true, 9, SUCCEEDED",
        "20, true, 9, SUCCEEDED",
        "0, true, 10, QUARANTINED",
        "20, true, 10, QUARANTINED",
        "20, false, 3, QUARANTINED"
    })
    void aNewCheckpointAllowsTenDeathsHoweverShortTheRun(int minutes, boolean isNew, int deaths, TaskState expected) {
        int[] runs = {0};
        test.runsOf(WORK).take(ofMinutes(minutes));
        test.worker()
                .handle(WORK, (payload, run) -> {
                    run.checkpoint(isNew ? runs[0] : 0);
                    if (runs[0]++ < deaths) {
                        Crash.now();
                    }
                })
                .start();
        long id = test.enqueue(WORK.task(1)).id();

        test.advance(ofHours(5));

        test.assertThat(id).is(expected);
        assertThat(test.deaths()).hasSize(deaths);
    }

    @Test
    void aLethalPayloadUnderAReplacingKeyCostsThreeDeaths() {
        test.runsOf(WORK).crash();
        test.worker().handle(WORK, NOTHING).handle(QUICK, NOTHING).start();

        for (int i = 0; i < 300; i++) {
            test.enqueue(WORK.task(i).uniqueBy(UniqueKey.of("key").replacing()));
            test.advance(ofSeconds(2));
        }

        assertThat(test.deaths()).hasSize(3);
        TaskStatus last = test.tasks().inState(TaskState.QUARANTINED).list(10).get(0);
        assertThat(test.history(last.id()))
                .singleElement()
                .matches(event -> event.message().contains("which it replaced"));
        assertThat(test.tasks().inState(TaskState.CANCELLED).count()).isEqualTo(3);
    }

    @Test
    void twoLethalReplacingKeysDoNotExcuseEachOther() {
        test.runsOf(WORK).take(ofMinutes(2));
        test.runsOf(WORK).crash();
        test.worker().concurrency(1).handle(WORK, NOTHING).start();

        for (int i = 0; i < 400; i++) {
            test.enqueue(WORK.task(i).uniqueBy(UniqueKey.of("key" + i % 2).replacing()));
            test.advance(ofSeconds(10));
        }

        assertThat(test.deaths()).hasSize(6);
    }

    @Test
    void aKindThatKillsAfterItHasCompletedIsHeld() {
        Connection unused = (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Connection.class}, (self, method, arguments) -> null);
        test.worker()
                .handle(WORK, (payload, run) -> {
                    run.within(unused).complete();
                    Crash.now();
                })
                .start();
        enqueue(WORK, 100);

        test.advance(ofSeconds(50));

        assertThat(test.kinds().get(0).state()).isEqualTo(KindStatus.State.HELD);
        assertThat(test.deaths()).hasSize(6).allMatch(death -> !death.tasks().isEmpty());
    }

    private void enqueue(TaskKind<Integer> kind, int count) {
        test.enqueueAll(IntStream.rangeClosed(1, count).mapToObj(kind::task).toList());
    }

    private List<TaskStatus> succeeded(TaskKind<Integer> kind) {
        return test.tasks().ofKind(kind.name()).inState(TaskState.SUCCEEDED).list(10_000);
    }

    private static long latency(TaskStatus task) {
        return Duration.between(task.createdAt(), task.endedAt().orElseThrow()).toSeconds();
    }

    private String finding(Finding.Type type) {
        return test.overview().findings().stream()
                .filter(finding -> finding.type() == type)
                .findFirst()
                .orElseThrow()
                .message();
    }
}
