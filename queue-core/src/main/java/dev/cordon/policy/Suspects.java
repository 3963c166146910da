package dev.cordon.policy;

import dev.cordon.PoisonPolicy;
import dev.cordon.spi.Entry;
import dev.cordon.spi.Fleet;
import dev.cordon.spi.Lane;
import dev.cordon.spi.Standing;
import dev.cordon.spi.Standing.Strike;
import java.time.Duration;
import java.util.LongSummaryStatistics;

/** Who runs alone, in what order, on how many workers, and for how long. */
public final class Suspects {
    /** How many interruptions past its budget a suspect is allowed when it could not be kept alone. */
    static final int INTERRUPTIONS_IN_COMPANY = 2;

    /** Outweighs a difference in ages of a day. */
    private static final double DIRECT_EVIDENCE = 100_000;

    private static final double ORDINARY_PAYLOAD_BYTES = 64 * 1024;

    private Suspects() {}

    /** The lane of a task that has been interrupted. */
    static Lane lane(Standing standing, PoisonPolicy policy) {
        boolean suspect = standing.convicted() || standing.interruptions() >= policy.quarantineAfterInterruptions() - 1;
        return suspect ? Lane.ALONE : Lane.AHEAD;
    }

    /**
     * Whether a schedule has been in so many recent deaths that its ticks are suspects, whatever succeeded between. Successes
     * reset the count of one that kills only sometimes, or only in company.
     */
    public static boolean isHabitual(int recentDeaths, PoisonPolicy policy) {
        return recentDeaths >= policy.quarantineAfterInterruptions() + INTERRUPTIONS_IN_COMPANY;
    }

    /** Whether the interruption just counted ends in quarantine. A pardon does not raise the most that a killer costs. */
    static boolean isGuilty(Standing standing, int earlierDeaths, boolean alone, PoisonPolicy policy) {
        int budget = policy.quarantineAfterInterruptions();
        return standing.convicted()
                || (alone && standing.interruptions() >= budget)
                || standing.strikes().size() >= budget + INTERRUPTIONS_IN_COMPANY
                || isHabitual(earlierDeaths - (alone ? 0 : INTERRUPTIONS_IN_COMPANY), policy);
    }

    /**
     * How likely a task is the killer. A killer dies at about the same age each time, while the staggered return makes
     * its neighbours' ages differ: each second of difference costs a point, and each doubling of a large payload earns
     * one.
     */
    static double suspicion(Standing standing, int payloadBytes) {
        if (standing.strikes().isEmpty()) {
            return 0;
        }
        long direct = standing.strikes().stream()
                .filter(strike -> strike.accused() || strike.alone())
                .count();
        LongSummaryStatistics ages = ages(standing);
        return direct * DIRECT_EVIDENCE
                - (ages.getMax() - ages.getMin()) / 1000.0
                + Math.log1p(payloadBytes / ORDINARY_PAYLOAD_BYTES) / Math.log(2);
    }

    /** Whether one more worker may drain for a kind. Isolation must not become the outage. */
    public static boolean mayIsolate(Fleet fleet) {
        int needed = fleet.onTrial() ? 1 : fleet.suspects();
        return fleet.isolatingKind() < needed && fleet.isolating() < Math.max(1, fleet.workers() / 2);
    }

    /** How long a task is kept alone before other work joins it: long enough to reach the age at which it killed. */
    public static Duration timeAlone(Entry task, Duration isolationLimit) {
        long greatestAge = Math.max(0, ages(task.standing()).getMax());
        return Duration.ofMillis(Math.max(isolationLimit.toMillis(), greatestAge + greatestAge / 2));
    }

    private static LongSummaryStatistics ages(Standing standing) {
        return standing.strikes().stream()
                .map(Strike::age)
                .mapToLong(Duration::toMillis)
                .summaryStatistics();
    }
}
