package dev.cordon.containment;

import dev.cordon.spi.containment.LoadAtDeath;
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
final class PreemptionFilter {
    private static final int REGULAR_PREEMPTIONS = 3;
    private static final Duration LONG_LIFE = Duration.ofHours(1);
    private static final Duration SHORT_LIFE = Duration.ofMinutes(20);
    private static final Duration RECENTLY = Duration.ofHours(1);

    private PreemptionFilter() {}

    /** Those of one queue's deaths, oldest first, that too many tasks at once may have caused. */
    static List<LoadAtDeath> possibleOverloads(List<LoadAtDeath> deaths, int concurrency) {
        List<LoadAtDeath> crowds =
                deaths.stream().filter(death -> death.tasks() > 1).toList();
        return arePreemptionsRegular(deaths, concurrency) ? early(crowds) : crowds;
    }

    /** Counts in succession, since a change of workload can kill every old worker at once. */
    private static boolean arePreemptionsRegular(List<LoadAtDeath> deaths, int concurrency) {
        int unrelated = 0;
        Duration lastAgo = Duration.ZERO;
        for (LoadAtDeath death : deaths) {
            boolean boreFullLoad = death.tasks() >= concurrency && life(death).compareTo(LONG_LIFE) > 0;
            if ((boreFullLoad || death.tasks() == 1)
                    && (unrelated == 0 || death.joinedAgo().compareTo(lastAgo) <= 0)) {
                unrelated++;
                lastAgo = death.diedAgo();
            }
        }
        return unrelated >= REGULAR_PREEMPTIONS;
    }

    private static List<LoadAtDeath> early(List<LoadAtDeath> crowds) {
        List<LoadAtDeath> early = new ArrayList<>();
        Deque<LoadAtDeath> recent = new ArrayDeque<>();
        int young = 0;
        for (LoadAtDeath death : crowds) {
            recent.add(death);
            young += diedYoung(death) ? 1 : 0;
            while (recent.element().diedAgo().minus(death.diedAgo()).compareTo(RECENTLY) > 0) {
                young -= diedYoung(recent.remove()) ? 1 : 0;
            }
            if (diedYoung(death) && 2 * young >= recent.size()) {
                early.add(death);
            }
        }
        return early;
    }

    private static boolean diedYoung(LoadAtDeath death) {
        return life(death).compareTo(SHORT_LIFE) <= 0;
    }

    private static Duration life(LoadAtDeath death) {
        return death.joinedAgo().minus(death.diedAgo());
    }
}
