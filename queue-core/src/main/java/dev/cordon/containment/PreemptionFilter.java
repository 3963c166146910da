package dev.cordon.containment;

import dev.cordon.spi.containment.LoadAtDeath;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Filters out the kills from outside, so that they do not count as an {@link Overload}. Fewer slots do not stop them,
 * so each would halve the limit again, down to one.
 *
 * <p>Once such kills are known to be regular, a death counts only if the worker had started recently, and the same is
 * true of half of that hour's deaths. An overload kills every worker soon after its start, while preemption kills at
 * any age.
 */
final class PreemptionFilter {
    private static final int REGULAR_PREEMPTIONS = 3;
    private static final Duration LONG_UPTIME = Duration.ofHours(1);
    private static final Duration SHORT_UPTIME = Duration.ofMinutes(20);
    private static final Duration RECENTLY = Duration.ofHours(1);

    private PreemptionFilter() {}

    /** Those of one queue's deaths, oldest first, that too many tasks at once may have caused. */
    static List<LoadAtDeath> possibleOverloads(List<LoadAtDeath> deaths, int concurrency) {
        List<LoadAtDeath> withSeveralTasks =
                deaths.stream().filter(death -> death.tasks() > 1).toList();
        return arePreemptionsRegular(deaths, concurrency) ? early(withSeveralTasks) : withSeveralTasks;
    }

    /** Counts only deaths in succession, since a change of workload can kill every old worker at once. */
    private static boolean arePreemptionsRegular(List<LoadAtDeath> deaths, int concurrency) {
        int unrelated = 0;
        Duration lastAgo = Duration.ZERO;
        for (LoadAtDeath death : deaths) {
            boolean survivedFullLoad =
                    death.tasks() >= concurrency && uptime(death).compareTo(LONG_UPTIME) > 0;
            if ((survivedFullLoad || death.tasks() == 1)
                    && (unrelated == 0 || death.joinedAgo().compareTo(lastAgo) <= 0)) {
                unrelated++;
                lastAgo = death.diedAgo();
            }
        }
        return unrelated >= REGULAR_PREEMPTIONS;
    }

    private static List<LoadAtDeath> early(List<LoadAtDeath> withSeveralTasks) {
        List<LoadAtDeath> early = new ArrayList<>();
        Deque<LoadAtDeath> recent = new ArrayDeque<>();
        int recentEarly = 0;
        for (LoadAtDeath death : withSeveralTasks) {
            recent.add(death);
            recentEarly += diedEarly(death) ? 1 : 0;
            while (recent.element().diedAgo().minus(death.diedAgo()).compareTo(RECENTLY) > 0) {
                recentEarly -= diedEarly(recent.remove()) ? 1 : 0;
            }
            if (diedEarly(death) && 2 * recentEarly >= recent.size()) {
                early.add(death);
            }
        }
        return early;
    }

    private static boolean diedEarly(LoadAtDeath death) {
        return uptime(death).compareTo(SHORT_UPTIME) <= 0;
    }

    private static Duration uptime(LoadAtDeath death) {
        return death.joinedAgo().minus(death.diedAgo());
    }
}
