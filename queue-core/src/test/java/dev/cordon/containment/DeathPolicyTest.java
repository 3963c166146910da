package dev.cordon.containment;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Death;
import dev.cordon.PoisonPolicy;
import dev.cordon.TaskState;
import dev.cordon.spi.containment.DeathEvidence;
import dev.cordon.spi.containment.DeathEvidence.OwnedTask;
import dev.cordon.spi.containment.HeartbeatStatus;
import dev.cordon.spi.containment.KindCounters;
import dev.cordon.spi.containment.PastDeath;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskCounters;
import dev.cordon.spi.task.TaskCounters.Interruption;
import dev.cordon.spi.task.Transition;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeathPolicyTest {
    private PoisonPolicy policy = PoisonPolicy.defaults();
    private long epoch = 100;
    private List<PastDeath> pastDeaths = List.of();

    @Property(seed = "1", tries = 50)
    void allOfADeadWorkersTasksReturnOneByOneWithinThirtySeconds(@ForAll @IntRange(min = 2, max = 2000) int count) {
        List<OwnedTask> owned = LongStream.range(0, count)
                .mapToObj(id -> new OwnedTask(task(id, TaskCounters.CLEAN), Duration.ZERO, false))
                .toList();

        List<Duration> returns = decide(owned, Set.of()).stream()
                .map(transition -> waiting(transition).dueIn())
                .toList();

        assertThat(returns).isSorted().doesNotHaveDuplicates().startsWith(Duration.ZERO);
        assertThat(returns.get(1)).isLessThanOrEqualTo(ofSeconds(1));
        assertThat(returns.get(count - 1)).isLessThan(ofSeconds(30));
    }

    @Test
    void theSuspectThatDiedAtTheSameAgeTwiceIsTheLikeliest() {
        List<Transition> transitions = decide(
                List.of(
                        new OwnedTask(task(1, interruptedAt(60)), ofSeconds(63), false),
                        new OwnedTask(task(2, interruptedAt(60)), ofSeconds(60), false),
                        new OwnedTask(task(3, interruptedAt(200)), ofSeconds(58), false)),
                Set.of());

        assertThat(transitions).allMatch(transition -> waiting(transition).lane() == Lane.ALONE);
        assertThat(waiting(transitions.get(1)).suspicion())
                .isGreaterThan(waiting(transitions.get(0)).suspicion());
        assertThat(waiting(transitions.get(0)).suspicion())
                .isGreaterThan(waiting(transitions.get(2)).suspicion());
    }

    @Test
    void havingThrownTheErrorOutweighsAges() {
        List<Transition> transitions = decide(
                List.of(
                        new OwnedTask(task(1, interruptedAt(60)), ofSeconds(60), false),
                        new OwnedTask(task(2, interruptedAt(600)), ofSeconds(5), false)),
                Set.of(2L));

        assertThat(waiting(transitions.get(1)).suspicion())
                .isGreaterThan(waiting(transitions.get(0)).suspicion());
    }

    @Test
    void aSuspectIsKeptAloneLongEnoughToReachTheAgeAtWhichItKilled() {
        assertThat(SuspectPolicy.timeAlone(task(1, interruptedAt(60)), ofMinutes(10)))
                .isEqualTo(ofMinutes(10));
        assertThat(SuspectPolicy.timeAlone(task(1, interruptedAt(3600)), ofMinutes(10)))
                .isEqualTo(ofMinutes(90));
        assertThat(SuspectPolicy.timeAlone(task(1, TaskCounters.CLEAN), ofMinutes(10)))
                .isEqualTo(ofMinutes(10));
    }

    @Test
    void aKillerCostsThreeDeathsThenOneForEachCoolDownAndIsGivenUpAfterThree() {
        assertThat(outcomes(6, true))
                .containsExactly("AHEAD", "ALONE", "QUARANTINE", "QUARANTINE", "QUARANTINE", "FAILED");
    }

    @Test
    void aKillerThatIsNeverAloneCostsFiveAndThenOne() {
        assertThat(outcomes(6, false)).containsExactly("AHEAD", "ALONE", "ALONE", "ALONE", "QUARANTINE", "QUARANTINE");
    }

    @Test
    void aLargerBudgetPutsOffBothSuspicionAndQuarantine() {
        policy = policy.quarantineAfterInterruptions(5).giveUpAfterQuarantines(0);

        assertThat(outcomes(5, true)).containsExactly("AHEAD", "AHEAD", "AHEAD", "ALONE", "FAILED");
    }

    @Test
    void theOtherTasksAreClearedOfTheDeathThatQuarantinesACulprit() {
        List<Transition> transitions = decide(
                List.of(
                        new OwnedTask(task(1, interruptedAt(1, 1, 1, 1), Lane.ALONE), ofSeconds(1), false),
                        new OwnedTask(task(2, TaskCounters.CLEAN), ofSeconds(1), false)),
                Set.of());

        assertThat(transitions)
                .extracting(transition -> transition.counters().interruptions())
                .containsExactly(5, 0);
    }

    @Test
    void aHeldKindIsProbedAtGrowingIntervalsUpToSixHours() {
        KindCounters kind = KindCounters.CLEAN;
        List<Long> minutes = new ArrayList<>();
        for (int death = 0; death < 12; death++) {
            kind = afterDeath(kind, true, TaskCounters.CLEAN);
            minutes.add(kind.heldFor().toMinutes());
        }

        assertThat(minutes).containsExactly(0L, 0L, 0L, 0L, 0L, 1L, 4L, 16L, 64L, 256L, 360L, 360L);
    }

    @Test
    void aKindWithNoFreshTaskLeftIsHeldTooButOnlyIfItWasIsolated() {
        KindCounters lethal = KindCounters.CLEAN;
        KindCounters other = KindCounters.CLEAN;
        for (int death = 0; death < 20; death++) {
            assertThat(lethal.holds()).isZero();
            lethal = afterDeath(lethal, true, interruptedAt(1));
            other = afterDeath(other, false, TaskCounters.CLEAN);
        }

        assertThat(lethal.holds()).isEqualTo(1);
        assertThat(other.holds()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"0, 10, 3", "1, 10, 3", "10, 86400, 3", "10, 1200, 3", "10, 60, 4", "10, 10, 9"})
    void theMoreOftenWorkersDieAnywayTheMoreDeathsItTakesToBlameAQuickKiller(
            int earlierDeaths, int lifeSeconds, int expected) {
        Duration life = ofSeconds(lifeSeconds);
        pastDeaths = IntStream.range(0, earlierDeaths)
                .mapToObj(i -> new PastDeath(i, life.multipliedBy(i + 1), life.multipliedBy(i)))
                .toList();

        List<String> outcomes = outcomes(expected, true);

        assertThat(outcomes).endsWith("ALONE", "QUARANTINE").containsOnlyOnce("ALONE", "QUARANTINE");
    }

    @Test
    void aTaskThatLastsAsLongAsWorkersLiveIsNeverSuspected() {
        pastDeaths =
                List.of(new PastDeath(1, ofSeconds(1), Duration.ZERO), new PastDeath(2, ofSeconds(2), ofSeconds(1)));

        assertThat(outcomes(50, false)).containsOnly("AHEAD");
    }

    private KindCounters afterDeath(KindCounters kind, boolean isolated, TaskCounters task) {
        return KindTrialPolicy.afterDeath(evidence(
                        List.of(new OwnedTask(task(1, task), ofSeconds(1), isolated)), isolated ? "kind" : null, kind))
                .get("kind");
    }

    private List<String> outcomes(int deaths, boolean alone) {
        List<String> outcomes = new ArrayList<>();
        TaskCounters counters = TaskCounters.CLEAN;
        Lane lane = Lane.BACKLOG;
        for (int death = 0; death < deaths; death++) {
            Transition transition = decide(
                            List.of(new OwnedTask(task(1, counters, lane), ofSeconds(1), alone && lane == Lane.ALONE)),
                            Set.of())
                    .get(0);
            counters = transition.counters();
            assertThat(counters.attempts()).isZero();
            if (transition.to() instanceof Transition.Waiting to) {
                lane = to.lane();
                outcomes.add(
                        to.reason() == Transition.Reason.QUARANTINE
                                ? "QUARANTINE"
                                : to.lane().name());
            } else {
                outcomes.add("FAILED");
            }
        }
        return outcomes;
    }

    private List<Transition> decide(List<OwnedTask> owned, Set<Long> ownThreadFailed) {
        return DeathPolicy.decide(evidence(owned, null, KindCounters.CLEAN), Death.Cause.LOCK_FREED, ownThreadFailed)
                .transitions();
    }

    private DeathEvidence evidence(List<OwnedTask> owned, String isolating, KindCounters kind) {
        HeartbeatStatus status = new HeartbeatStatus(
                1, Instant.EPOCH, ofSeconds(3), ofSeconds(1), ofSeconds(30), true, ofMinutes(5), false);
        return new DeathEvidence(
                "worker",
                status,
                epoch++,
                isolating,
                Set.of(),
                owned,
                List.of(),
                List.of(),
                Map.of("kind", new DeathEvidence.Kind(policy, kind)),
                pastDeaths);
    }

    private static StoredTask task(long id, TaskCounters counters) {
        return task(id, counters, counters.interruptions() == 0 ? Lane.BACKLOG : Lane.AHEAD);
    }

    private static StoredTask task(long id, TaskCounters counters, Lane lane) {
        return new StoredTask(
                id,
                1,
                "default",
                "kind",
                100,
                Optional.empty(),
                Optional.empty(),
                TaskState.RUNNING,
                lane,
                Duration.ZERO,
                Transition.Reason.RETRY,
                counters,
                false,
                false,
                false,
                false,
                false,
                StoredTask.RunWork.NONE);
    }

    private static TaskCounters interruptedAt(int... ages) {
        List<Interruption> evidence = IntStream.range(0, ages.length)
                .mapToObj(i -> new Interruption(i, ofSeconds(ages[i]), false, false, false, false))
                .toList();
        return new TaskCounters(0, 0, 0, ages.length, false, evidence, 0);
    }

    private static Transition.Waiting waiting(Transition transition) {
        return (Transition.Waiting) transition.to();
    }
}
