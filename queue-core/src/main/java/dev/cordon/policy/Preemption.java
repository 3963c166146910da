package dev.cordon.policy;

import dev.cordon.spi.Crowd;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Keeps kills from outside from being taken for an {@link Overload}. Fewer slots do not stop them, so each would halve the
 * limit again, down to one.
 *
 * <p>Where they are shown to be a habit, a death counts only if it came early in a worker's life, as did half of that hour's
 * deaths. An overload kills every worker soon; preemption strikes at any age.
 */
final class Preemption {
    private static final int DEATHS_IN_A_HABIT = 3;
    private static final Duration LONG_LIFE = Duration.ofHours(1);
    private static final Duration SHORT_LIFE = Duration.ofMinutes(20);
    private static final Duration RECENTLY = Duration.ofHours(1);

    private Preemption() {}

    /** Those of one queue's deaths, oldest first, that too many tasks at once may have caused. */
    static List<Crowd> sift(List<Crowd> deaths, int concurrency) {
        List<Crowd> crowds = deaths.stream().filter(death -> death.tasks() > 1).toList();
        return isAHabit(deaths, concurrency) ? early(crowds) : crowds;
    }

    /** Counts in succession, since a change of workload can kill every old worker at once. */
    private static boolean isAHabit(List<Crowd> deaths, int concurrency) {
        int unrelated = 0;
        Duration lastAgo = Duration.ZERO;
        for (Crowd death : deaths) {
            boolean boreFullLoad = death.tasks() >= concurrency && life(death).compareTo(LONG_LIFE) > 0;
            if ((boreFullLoad || death.tasks() == 1)
                    && (unrelated == 0 || death.joinedAgo().compareTo(lastAgo) <= 0)) {
                unrelated++;
                lastAgo = death.diedAgo();
            }
        }
        return unrelated >= DEATHS_IN_A_HABIT;
    }

    private static List<Crowd> early(List<Crowd> crowds) {
        List<Crowd> early = new ArrayList<>();
        Deque<Crowd> recent = new ArrayDeque<>();
        int young = 0;
        for (Crowd crowd : crowds) {
            recent.add(crowd);
            young += diedYoung(crowd) ? 1 : 0;
            while (recent.element().diedAgo().minus(crowd.diedAgo()).compareTo(RECENTLY) > 0) {
                young -= diedYoung(recent.remove()) ? 1 : 0;
            }
            if (diedYoung(crowd) && 2 * young >= recent.size()) {
                early.add(crowd);
            }
        }
        return early;
    }

    private static boolean diedYoung(Crowd crowd) {
        return life(crowd).compareTo(SHORT_LIFE) <= 0;
    }

    private static Duration life(Crowd crowd) {
        return crowd.joinedAgo().minus(crowd.diedAgo());
    }
}
