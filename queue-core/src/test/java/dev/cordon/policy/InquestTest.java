package dev.cordon.policy;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Death;
import dev.cordon.PoisonPolicy;
import dev.cordon.TaskState;
import dev.cordon.spi.Entry;
import dev.cordon.spi.KindStanding;
import dev.cordon.spi.Lane;
import dev.cordon.spi.Move;
import dev.cordon.spi.Pulse;
import dev.cordon.spi.Scene;
import dev.cordon.spi.Scene.Held;
import dev.cordon.spi.Standing;
import dev.cordon.spi.Standing.Strike;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class InquestTest {
    private PoisonPolicy policy = PoisonPolicy.defaults();
    private long era = 100;

    @Property(seed = "1", tries = 50)
    void allOfADeadWorkersTasksReturnOneByOneWithinThirtySeconds(@ForAll @IntRange(min = 2, max = 2000) int count) {
        List<Held> held = LongStream.range(0, count)
                .mapToObj(id -> new Held(task(id, Standing.CLEAN), Duration.ZERO, false))
                .toList();

        List<Duration> returns = judge(held, Set.of()).stream()
                .map(move -> waiting(move).dueIn())
                .toList();

        assertThat(returns).isSorted().doesNotHaveDuplicates().startsWith(Duration.ZERO);
        assertThat(returns.get(1)).isLessThanOrEqualTo(ofSeconds(1));
        assertThat(returns.get(count - 1)).isLessThan(ofSeconds(30));
    }

    @Test
    void theSuspectThatDiedAtTheSameAgeTwiceIsTheLikeliest() {
        List<Move> moves = judge(
                List.of(
                        new Held(task(1, struckAt(60)), ofSeconds(63), false),
                        new Held(task(2, struckAt(60)), ofSeconds(60), false),
                        new Held(task(3, struckAt(200)), ofSeconds(58), false)),
                Set.of());

        assertThat(moves).allMatch(move -> waiting(move).lane() == Lane.ALONE);
        assertThat(waiting(moves.get(1)).suspicion())
                .isGreaterThan(waiting(moves.get(0)).suspicion());
        assertThat(waiting(moves.get(0)).suspicion())
                .isGreaterThan(waiting(moves.get(2)).suspicion());
    }

    @Test
    void havingThrownTheErrorOutweighsAges() {
        List<Move> moves = judge(
                List.of(
                        new Held(task(1, struckAt(60)), ofSeconds(60), false),
                        new Held(task(2, struckAt(600)), ofSeconds(5), false)),
                Set.of(2L));

        assertThat(waiting(moves.get(1)).suspicion())
                .isGreaterThan(waiting(moves.get(0)).suspicion());
    }

    @Test
    void aSuspectIsKeptAloneLongEnoughToReachTheAgeAtWhichItKilled() {
        assertThat(Suspects.timeAlone(task(1, struckAt(60)), ofMinutes(10))).isEqualTo(ofMinutes(10));
        assertThat(Suspects.timeAlone(task(1, struckAt(3600)), ofMinutes(10))).isEqualTo(ofMinutes(90));
        assertThat(Suspects.timeAlone(task(1, Standing.CLEAN), ofMinutes(10))).isEqualTo(ofMinutes(10));
    }

    @Test
    void aKillerCostsThreeDeathsThenOneForEachCoolDownAndIsGivenUpAfterThree() {
        assertThat(fates(6, true))
                .containsExactly("AHEAD", "ALONE", "QUARANTINE", "QUARANTINE", "QUARANTINE", "FAILED");
    }

    @Test
    void aKillerThatIsNeverAloneCostsFiveAndThenOne() {
        assertThat(fates(6, false)).containsExactly("AHEAD", "ALONE", "ALONE", "ALONE", "QUARANTINE", "QUARANTINE");
    }

    @Test
    void aLargerBudgetPutsOffBothSuspicionAndQuarantine() {
        policy = policy.quarantineAfterInterruptions(5).giveUpAfterQuarantines(0);

        assertThat(fates(5, true)).containsExactly("AHEAD", "AHEAD", "AHEAD", "ALONE", "FAILED");
    }

    @Test
    void theCompanyOfATaskConvictedAtItsLimitIsNotChargedForThatDeath() {
        List<Move> moves = judge(
                List.of(
                        new Held(task(1, struckAt(1, 1, 1, 1)), ofSeconds(1), false),
                        new Held(task(2, Standing.CLEAN), ofSeconds(1), false)),
                Set.of());

        assertThat(moves).extracting(move -> move.standing().interruptions()).containsExactly(5, 0);
    }

    @Test
    void aHeldKindIsProbedAtGrowingIntervalsUpToSixHours() {
        KindStanding kind = KindStanding.CLEAN;
        List<Long> minutes = new ArrayList<>();
        for (int death = 0; death < 12; death++) {
            kind = Trials.afterDeath(kind, era++, true, true);
            minutes.add(kind.heldFor().toMinutes());
        }

        assertThat(minutes).containsExactly(0L, 0L, 0L, 0L, 0L, 1L, 4L, 16L, 64L, 256L, 360L, 360L);
    }

    @Test
    void aLethalKindWithNoFreshTaskLeftIsHeldTooButABystanderKindNeverIs() {
        KindStanding lethal = KindStanding.CLEAN;
        KindStanding bystander = KindStanding.CLEAN;
        for (int death = 0; death < 20; death++) {
            assertThat(lethal.holds()).isZero();
            lethal = Trials.afterDeath(lethal, era++, true, false);
            bystander = Trials.afterDeath(bystander, era++, false, true);
        }

        assertThat(lethal.holds()).isEqualTo(1);
        assertThat(bystander.holds()).isZero();
    }

    private List<String> fates(int deaths, boolean alone) {
        List<String> fates = new ArrayList<>();
        Standing standing = Standing.CLEAN;
        for (int death = 0; death < deaths; death++) {
            Move move = judge(List.of(new Held(task(1, standing), ofSeconds(1), alone)), Set.of())
                    .get(0);
            standing = move.standing();
            assertThat(standing.attempts()).isZero();
            if (move.to() instanceof Move.Waiting to) {
                fates.add(
                        to.reason() == Move.Reason.QUARANTINE
                                ? "QUARANTINE"
                                : to.lane().name());
            } else {
                fates.add("FAILED");
            }
        }
        return fates;
    }

    private List<Move> judge(List<Held> held, Set<Long> accused) {
        Pulse pulse = new Pulse(1, Instant.EPOCH, ofSeconds(3), ofSeconds(1), ofSeconds(30), true, ofMinutes(5), false);
        Scene scene = new Scene(
                "worker",
                pulse,
                era++,
                null,
                Set.of(),
                held,
                List.of(),
                Map.of("kind", new Scene.Kind(policy, KindStanding.CLEAN)));
        return Inquest.of(scene, Death.Cause.LOCK_FREED, accused).moves();
    }

    private static Entry task(long id, Standing standing) {
        return new Entry(
                id,
                1,
                "default",
                "kind",
                100,
                TaskState.RUNNING,
                Lane.BACKLOG,
                Duration.ZERO,
                Move.Reason.RETRY,
                standing,
                false,
                false,
                false,
                false,
                false,
                0);
    }

    private static Standing struckAt(int... ages) {
        List<Strike> strikes = IntStream.range(0, ages.length)
                .mapToObj(i -> new Strike(i, ofSeconds(ages[i]), false, false, false))
                .toList();
        return new Standing(0, 0, 0, ages.length, false, strikes);
    }

    private static Move.Waiting waiting(Move move) {
        return (Move.Waiting) move.to();
    }
}
