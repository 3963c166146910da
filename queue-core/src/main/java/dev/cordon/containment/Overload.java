package dev.cordon.containment;

import dev.cordon.spi.containment.LoadAtDeath;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * How many tasks of a queue a worker may run at once, when workers die and no single task is to blame. It is worked out
 * from the log of deaths alone, so it outlives the crashes that it is about, and lifts itself when a culprit is found.
 *
 * <p>Overload is three deaths in succession that {@link PreemptionFilter} does not explain, of which a suspect has survived
 * alone. In succession means that each worker joined after the last had died, so that one or two kills of a whole fleet do
 * not count. The limit is then half of what the last held. It doubles in half an hour, and each further death halves both
 * the limit and that pace.
 *
 * @param slots the limit at the last death that lowered it
 * @param diedAgo when that was
 * @param doubling how long the limit takes to double
 */
public record Overload(double slots, Duration diedAgo, Duration doubling) {
    /** How far back deaths are remembered. */
    public static final Duration LOOK_BACK = Duration.ofDays(2);

    private static final int DEATHS_IN_SUCCESSION = 3;
    private static final Duration LONGEST_GAP = Duration.ofHours(1);
    private static final Duration FIRST_DOUBLING = Duration.ofMinutes(30);

    /** Judges one queue's deaths, oldest first, for a worker with the given concurrency. */
    public static Optional<Overload> of(List<LoadAtDeath> crowds, int concurrency) {
        return of(crowds, concurrency, LoadAtDeath::survived);
    }

    /** Whether these deaths hold a worker back, or would if a suspect survived. */
    public static boolean isPossible(List<LoadAtDeath> crowds, int concurrency) {
        return of(crowds, concurrency).isPresent()
                || of(crowds, concurrency, death -> true).isPresent();
    }

    public int limit() {
        return (int) limitAt(Duration.ZERO);
    }

    /** How long until the limit has grown by one. */
    public Duration growsIn() {
        double doublings = Math.log((limit() + 1) / slots) / Math.log(2);
        return Duration.ofMillis((long) (doublings * doubling.toMillis()) + 1).minus(diedAgo);
    }

    private static Optional<Overload> of(List<LoadAtDeath> crowds, int concurrency, Predicate<LoadAtDeath> survived) {
        Overload overload = null;
        List<Succession> successions = new ArrayList<>();
        for (LoadAtDeath death : PreemptionFilter.possibleOverloads(crowds, concurrency)) {
            Succession succession = Succession.endingWith(death, survived.test(death), successions);
            successions.add(succession);
            int held = Math.min(death.tasks(), concurrency);
            // A worker is on probation for one doubling more, since it may be its last slot that is too many.
            if (overload != null && overload.limitAt(death.diedAgo()) >= 2.0 * concurrency) {
                overload = null;
            }
            if (overload == null && succession.isOverload()) {
                overload = new Overload(half(held), death.diedAgo(), FIRST_DOUBLING);
            } else if (overload != null
                    && (succession.isOverload() || overload.wasReachedBy(death, held, concurrency))) {
                overload = overload.after(death, held);
            }
        }
        return Optional.ofNullable(overload).filter(found -> found.limit() < concurrency);
    }

    private boolean wasReachedBy(LoadAtDeath death, int held, int concurrency) {
        return held >= Math.min(concurrency, (int) limitAt(death.diedAgo()));
    }

    /** A worker that joined before the last lowering knew nothing of it, and is no sign that it failed. */
    private Overload after(LoadAtDeath death, int held) {
        boolean knew = death.joinedAgo().compareTo(diedAgo) <= 0 && doubling.compareTo(LOOK_BACK.dividedBy(6)) < 0;
        return new Overload(
                Math.min(limitAt(death.diedAgo()), half(held)),
                death.diedAgo(),
                knew ? doubling.multipliedBy(2) : doubling);
    }

    private double limitAt(Duration ago) {
        return slots * Math.pow(2, Math.max(0, diedAgo.minus(ago).toMillis()) / (double) doubling.toMillis());
    }

    private static double half(int held) {
        return Math.max(1, held / 2.0);
    }

    /** The longest run of deaths in succession that ends with one. */
    private record Succession(LoadAtDeath last, int deaths, boolean survived) {
        static Succession endingWith(LoadAtDeath death, boolean survived, List<Succession> earlier) {
            int deaths = 1;
            for (Succession before : earlier) {
                Duration diedAgo = before.last.diedAgo();
                if (diedAgo.compareTo(death.joinedAgo()) >= 0
                        && diedAgo.minus(death.diedAgo()).compareTo(LONGEST_GAP) <= 0) {
                    deaths = Math.max(deaths, before.deaths + 1);
                    survived |= before.survived;
                }
            }
            return new Succession(death, deaths, survived);
        }

        boolean isOverload() {
            return deaths >= DEATHS_IN_SUCCESSION && survived;
        }
    }
}
