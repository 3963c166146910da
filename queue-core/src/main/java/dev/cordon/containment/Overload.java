package dev.cordon.containment;

import dev.cordon.spi.containment.LoadAtDeath;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Limits how many tasks of a queue a worker runs at once, when workers die and there is no culprit. The limit is
 * computed from the log of deaths alone, so it survives restarts, and ends when a culprit is found.
 *
 * <p>An overload is three deaths in succession, where a suspect of one has survived alone. In succession means that each worker
 * joined after the previous one had died, so that one or two kills of all workers do not count. The limit is then half the number
 * of tasks that the last worker owned. It doubles in half an hour. Each further death halves the limit, and doubles the time that it
 * takes to double. If a worker dies even at a limit of one, fewer tasks do not help, and the overload ends.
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

    /** Evaluates one queue's deaths, oldest first, for a worker with the given concurrency. */
    public static Optional<Overload> of(List<LoadAtDeath> deaths, int concurrency) {
        return of(deaths, concurrency, LoadAtDeath::survived);
    }

    /** Whether these deaths limit a worker, or would if a suspect survived. */
    public static boolean isPossible(List<LoadAtDeath> deaths, int concurrency) {
        return of(deaths, concurrency).isPresent()
                || of(deaths, concurrency, death -> true).isPresent();
    }

    public int limit() {
        return (int) limitAt(Duration.ZERO);
    }

    /** How long until the limit has grown by one. */
    public Duration growsIn() {
        double doublings = Math.log((limit() + 1) / slots) / Math.log(2);
        return Duration.ofMillis((long) (doublings * doubling.toMillis()) + 1).minus(diedAgo);
    }

    private static Optional<Overload> of(List<LoadAtDeath> deaths, int concurrency, Predicate<LoadAtDeath> survived) {
        Overload overload = null;
        List<Succession> successions = new ArrayList<>();
        for (LoadAtDeath death : deaths) {
            // The overload is remembered for one more doubling, since it may take the last slot to cause a death.
            double limit = overload == null ? concurrency : overload.limitAt(death.diedAgo());
            if (overload != null && (limit >= 2.0 * concurrency || (limit < 2 && death.tasks() == 1))) {
                overload = null;
                successions.clear();
            }
            if (death.tasks() > 1) {
                Succession succession = Succession.endingWith(death, survived.test(death), successions);
                successions.add(succession);
                int tasks = Math.min(death.tasks(), concurrency);
                if (overload == null && succession.isOverload()) {
                    overload = new Overload(half(tasks), death.diedAgo(), FIRST_DOUBLING);
                } else if (overload != null
                        && (succession.isOverload() || tasks >= Math.min(concurrency, (int) limit))) {
                    overload = overload.after(death, tasks);
                }
            }
        }
        return Optional.ofNullable(overload).filter(found -> found.limit() < concurrency);
    }

    /**
     * A worker that joined before the limit was last lowered did not use that limit, so its death does not slow the
     * growth.
     */
    private Overload after(LoadAtDeath death, int tasks) {
        boolean slowsGrowth =
                death.joinedAgo().compareTo(diedAgo) <= 0 && doubling.compareTo(LOOK_BACK.dividedBy(6)) < 0;
        return new Overload(
                Math.min(limitAt(death.diedAgo()), half(tasks)),
                death.diedAgo(),
                slowsGrowth ? doubling.multipliedBy(2) : doubling);
    }

    private double limitAt(Duration ago) {
        return slots * Math.pow(2, Math.max(0, diedAgo.minus(ago).toMillis()) / (double) doubling.toMillis());
    }

    private static double half(int tasks) {
        return Math.max(1, tasks / 2.0);
    }

    /** The longest sequence of deaths in succession that ends with {@code last}. */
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
