package dev.cordon.testkit;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Handler;
import dev.cordon.Retention;
import dev.cordon.Run;
import dev.cordon.Schedule;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.WorkerStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Measures what containment costs, in deaths and in simulated time. Each test prints its figures; {@code -Dseeds=30} gives those in
 * the docs.
 */
@Tag("slow")
class ContainmentCostTest {
    static final int SEEDS = Integer.getInteger("seeds", 3);
    static final int KILLER = -1;
    static final TaskKind<Integer> WORK = TaskKind.of("work", Integer.class)
            .timeout(ofHours(5))
            .retention(Retention.defaults().maxAge(ofDays(30)));
    static final TaskKind<Integer> TICK = TaskKind.of("tick", Integer.class);

    /** A queue whose runs take from half of the mean to one and a half times it. */
    static final class Scenario {
        final TestQueue test = TestQueue.inMemory();
        final Instant start = test.now();
        final Random random;
        Handler<Integer> handler = (payload, run) -> {};

        Scenario(long seed, int workers, int slots, Duration mean) {
            random = new Random(seed * 7919);
            test.runsOf(WORK)
                    .take(payload -> ofMillis((long)
                            (mean.toMillis() * (0.5 + new SplittableRandom(seed << 32 | payload).nextDouble()))));
            Handler<Integer> current = (payload, run) -> handler.handle(payload, run);
            IntStream.range(0, workers)
                    .forEach(n -> test.worker()
                            .concurrency(slots)
                            .handle(WORK, current)
                            .handle(TICK, current)
                            .start());
        }

        Scenario enqueue(IntStream payloads) {
            test.enqueueAll(payloads.mapToObj(WORK::task).toList());
            return this;
        }

        /** Returns the seconds until the last success. */
        double finish() {
            test.advance(ofHours(23));
            assertThat(test.tasks()
                            .inState(TaskState.READY, TaskState.RUNNING, TaskState.DELAYED)
                            .count())
                    .isZero();
            Instant last = test.tasks().inState(TaskState.SUCCEEDED).list(10_000).stream()
                    .map(task -> task.endedAt().orElseThrow())
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
            return Duration.between(start, last).toMillis() / 1000.0;
        }

        long quarantined() {
            return test.tasks().inState(TaskState.QUARANTINED).count();
        }

        long company(Run run) {
            Optional<String> worker = test.find(run.taskId()).orElseThrow().worker();
            return test.tasks().inState(TaskState.RUNNING).list(1000).stream()
                            .filter(task -> task.worker().equals(worker))
                            .count()
                    - 1;
        }

        int withheldSlots() {
            return test.workers().stream().mapToInt(WorkerStatus::withheldSlots).sum();
        }
    }

    @ParameterizedTest
    @CsvSource({"32, 10, 1, 2.2", "32, 10, 8, 2.2", "100, 300, 1, 1.5", "100, 300, 240, 1.5"})
    void oneKillerAmongTenRoundsOfWorkCostsLittleTime(int slots, int seconds, int killsAfter, double bound) {
        double ratio =
                median("%s slots, %s s tasks, a killer at %s s: time".formatted(slots, seconds, killsAfter), seed -> {
                    double clean = new Scenario(seed, 1, slots, ofSeconds(seconds))
                            .enqueue(IntStream.range(0, 10 * slots))
                            .finish();
                    Scenario scenario = new Scenario(seed, 1, slots, ofSeconds(seconds));
                    int place = slots + scenario.random.nextInt(4 * slots);
                    scenario.enqueue(IntStream.range(0, place))
                            .enqueue(IntStream.of(KILLER))
                            .enqueue(IntStream.range(place, 10 * slots));
                    scenario.test
                            .runsOf(WORK)
                            .matching(payload -> payload == KILLER)
                            .take(ofSeconds(killsAfter));
                    scenario.test
                            .runsOf(WORK)
                            .matching(payload -> payload == KILLER)
                            .crash();
                    double time = scenario.finish();
                    assertThat(scenario.quarantined()).isEqualTo(1);
                    scenario.test.assertThat(WORK, KILLER).is(TaskState.QUARANTINED);
                    assertThat(scenario.test.deaths()).hasSizeBetween(3, 4);
                    return time / clean;
                });
        assertThat(ratio).isLessThan(bound);
    }

    @ParameterizedTest
    @ValueSource(strings = {"in company", "sometimes"})
    void aScheduleThatKillsBetweenSuccessesCostsAboutSixDeathsADay(String when) {
        double deaths = median("A schedule that kills %s: deaths a day".formatted(when), seed -> {
            Scenario scenario = new Scenario(seed, 1, 2, ofMinutes(4));
            scenario.handler = (payload, run) -> {
                if (payload == KILLER
                        && (when.equals("sometimes") ? scenario.random.nextInt(3) == 0 : scenario.company(run) > 0)) {
                    Crash.now();
                }
            };
            scenario.enqueue(IntStream.range(0, 2200));
            scenario.test.schedule(
                    "site", Schedule.every(ofMinutes(5)), TICK.task(KILLER).priority(1));
            scenario.test.advance(ofDays(3).minusMinutes(1));
            assertThat(scenario.test
                            .tasks()
                            .ofKind("work")
                            .inState(TaskState.QUARANTINED, TaskState.FAILED)
                            .count())
                    .isZero();
            return scenario.test.deaths().size() / 3.0;
        });
        assertThat(deaths).isBetween(3.0, 6.5);
    }

    @ParameterizedTest
    @CsvSource({"1, 20, 4", "1, 6, 6", "3, 20, 15"})
    void tasksThatOnlyExceedTheHeapTogetherCostAFewDeaths(int workers, int fit, int bound) {
        double deaths =
                median("%s workers of 32 slots where %s fit: deaths in 1,000 tasks".formatted(workers, fit), seed -> {
                    Scenario scenario = overloaded(seed, workers, fit).enqueue(IntStream.range(0, 1000));
                    scenario.finish();
                    assertThat(scenario.quarantined()).isZero();
                    return scenario.test.deaths().size();
                });
        assertThat(deaths).isBetween(3.0, (double) bound);
    }

    @Test
    void anOverloadedWorkerSaysSoAndRegainsItsSlotsGradually() {
        Scenario scenario = overloaded(1, 1, 20).enqueue(IntStream.range(0, 200));
        scenario.test.advance(ofMinutes(5));
        assertThat(scenario.withheldSlots()).isBetween(14, 16);
        scenario.test.advance(ofMinutes(15));
        assertThat(scenario.withheldSlots()).isBetween(5, 10);
        scenario.test.advance(ofMinutes(20));
        assertThat(scenario.withheldSlots()).isZero();
    }

    @Test
    void aLastingOverloadIsProbedEverMoreRarely() {
        Scenario scenario = new Scenario(1, 1, 8, ofMinutes(5));
        scenario.handler = (payload, run) -> {
            if (scenario.company(run) >= 5) {
                Crash.now();
            }
        };
        scenario.enqueue(IntStream.range(0, 4000)).test.advance(ofDays(3));
        System.out.printf(
                "A lasting overload: %s deaths in three days%n",
                scenario.test.deaths().size());

        assertThat(scenario.test.tasks().inState(TaskState.READY).count()).isPositive();
        assertThat(scenario.test.deaths()).hasSizeBetween(5, 24);
    }

    @Test
    void anOverloadOfLongTasksIsContainedToo() {
        Scenario scenario = new Scenario(1, 1, 16, ofMinutes(30));
        scenario.handler = (payload, run) -> {
            if (scenario.company(run) >= 6) {
                Crash.now();
            }
        };

        scenario.enqueue(IntStream.range(0, 600)).test.advance(ofDays(1));

        assertThat(scenario.test.deaths()).hasSizeBetween(3, 12);
    }

    @Test
    void aWorkerThatIsOftenPreemptedKeepsItsSlots() {
        double slots = median("Preempted hourly, with tasks of 10 min: slots of 16 on the second day", seed -> {
            Scenario scenario = new Scenario(seed, 1, 16, ofMinutes(10)).enqueue(IntStream.range(0, 4600));
            IntSummaryStatistics kept = new IntSummaryStatistics();
            for (int step = 0; step < 2 * 144; step++) {
                scenario.test.advance(ofMinutes(10));
                if (step >= 144) {
                    kept.accept(16 - scenario.withheldSlots());
                }
                if (scenario.random.nextInt(6) == 0) {
                    scenario.test.killWorkers();
                }
            }
            return kept.getAverage();
        });

        assertThat(slots).isGreaterThan(15);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void twoUnrelatedKillsCostLongTasksLittleTimeAndLowerNoConcurrency(int workers) {
        double ratio = median("Two kills of %s workers with 32 tasks of 30 min each: time".formatted(workers), seed -> {
            double clean = new Scenario(seed, workers, 32, ofMinutes(30))
                    .enqueue(IntStream.range(0, 32 * workers))
                    .finish();
            Scenario scenario =
                    new Scenario(seed, workers, 32, ofMinutes(30)).enqueue(IntStream.range(0, 32 * workers));
            scenario.handler =
                    (payload, run) -> assertThat(scenario.withheldSlots()).isZero();
            for (int kills = 0; kills < 2; kills++) {
                scenario.test.advance(ofSeconds(60 + scenario.random.nextInt(600)));
                scenario.test.killWorkers();
            }
            double time = scenario.finish();
            assertThat(scenario.quarantined()).isZero();
            return time / clean;
        });
        assertThat(ratio).isLessThan(5);
    }

    @Test
    void aKillerThatIsForgivenWithTheOtherSuspectsCostsOneDeathMore() {
        Scenario scenario = new Scenario(1, 1, 4, ofMinutes(30)).enqueue(IntStream.of(1, 2, 3, KILLER));
        scenario.test.runsOf(WORK).matching(payload -> payload == KILLER).crash();
        // It dies at another age each time, and so looks the least likely.
        scenario.test.runsOf(WORK).matching(payload -> payload == KILLER).take(ofMinutes(5));
        scenario.test
                .runsOf(WORK)
                .matching(payload -> payload == KILLER)
                .nth(2)
                .take(ofMinutes(5).plusSeconds(30));
        scenario.test
                .runsOf(WORK)
                .matching(payload -> payload == KILLER)
                .nth(1)
                .take(ofMinutes(5).minusSeconds(30));
        scenario.finish();

        assertThat(scenario.test.deaths())
                .hasSize(4)
                .allMatch(death -> death.culprit().isPresent());
        scenario.test.assertThat(WORK, KILLER).is(TaskState.QUARANTINED).hasInterruptions(4);
        assertThat(scenario.quarantined()).isEqualTo(1);
    }

    private static Scenario overloaded(long seed, int workers, int fit) {
        Scenario scenario = new Scenario(seed, workers, 32, ofSeconds(10));
        scenario.handler = (payload, run) -> {
            if (scenario.company(run) >= fit) {
                Crash.now();
            }
        };
        return scenario;
    }

    private static double median(String what, Function<Long, Number> measure) {
        double[] figures = LongStream.range(0, SEEDS)
                .mapToDouble(seed -> measure.apply(seed).doubleValue())
                .sorted()
                .toArray();
        System.out.printf(
                Locale.ROOT, "%s %.1f (%.1f to %.1f)%n", what, figures[SEEDS / 2], figures[0], figures[SEEDS - 1]);
        return figures[SEEDS / 2];
    }
}
