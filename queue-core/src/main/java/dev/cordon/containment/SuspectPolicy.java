package dev.cordon.containment;

import dev.cordon.PoisonPolicy;
import dev.cordon.spi.containment.IsolationUsage;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskCounters;
import dev.cordon.transition.CounterUpdates;
import java.time.Duration;

/** Decides which tasks run alone, on how many workers, and for how long. */
public final class SuspectPolicy {

    private SuspectPolicy() {}

    /** The lane of a task that has been interrupted. */
    static Lane lane(TaskCounters counters, PoisonPolicy policy) {
        boolean suspect = counters.blamed() || counters.interruptions() >= policy.quarantineAfterInterruptions() - 1;
        return suspect ? Lane.ALONE : Lane.AHEAD;
    }

    /**
     * Whether a schedule has been in so many recent deaths that its ticks are suspects, whatever succeeded between.
     * Each success resets a tick's own count, which would hide a schedule that kills only sometimes, or only beside
     * other tasks.
     */
    public static boolean diesOften(int recentDeaths, PoisonPolicy policy) {
        return recentDeaths >= policy.quarantineAfterInterruptions() + CounterUpdates.EXTRA_INTERRUPTIONS_IF_NOT_ALONE;
    }

    /**
     * Whether the interruption just counted ends in quarantine. Forgiven interruptions still count towards the most
     * deaths that one task can cause.
     */
    static boolean isToBlame(TaskCounters counters, int earlierDeaths, boolean alone, PoisonPolicy policy) {
        int budget = policy.quarantineAfterInterruptions();
        return counters.blamed()
                || (alone && counters.interruptions() >= budget)
                || counters.evidence().size() >= budget + CounterUpdates.EXTRA_INTERRUPTIONS_IF_NOT_ALONE
                || diesOften(earlierDeaths - (alone ? 0 : CounterUpdates.EXTRA_INTERRUPTIONS_IF_NOT_ALONE), policy);
    }

    /**
     * Whether one more worker may drain for a kind. At most half of the workers isolate at once, so that other work
     * goes on.
     */
    public static boolean mayIsolate(IsolationUsage usage) {
        int needed = usage.onTrial() ? 1 : usage.suspects();
        return usage.isolatingKind() < needed && usage.isolating() < Math.max(1, usage.workers() / 2);
    }

    /** How long a task runs alone before other work starts beside it: longer than any of its interrupted runs lasted. */
    public static Duration timeAlone(StoredTask task, Duration isolationLimit) {
        long greatestAge = Math.max(0, task.counters().ageMillis().getMax());
        return Duration.ofMillis(Math.max(isolationLimit.toMillis(), greatestAge + greatestAge / 2));
    }
}
