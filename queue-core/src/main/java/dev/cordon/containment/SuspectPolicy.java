package dev.cordon.containment;

import static java.util.stream.Collectors.toSet;

import dev.cordon.PoisonPolicy;
import dev.cordon.spi.containment.DeathEvidence;
import dev.cordon.spi.containment.IsolationUsage;
import dev.cordon.spi.schedule.StoredSchedule.RecentDeaths;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskCounters;
import dev.cordon.spi.task.TaskCounters.Interruption;
import dev.cordon.util.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

/** Decides which tasks run alone, on how many workers and for how long, and which are to blame. */
public final class SuspectPolicy {
    /** How many more interruptions it takes to blame a suspect that others had joined. */
    private static final int EXTRA_IF_NOT_ALONE = 2;
    /** How many more deaths it takes to blame a task or a kind whose runs keep making progress. */
    static final int EXTRA_WITH_PROGRESS = 7;

    private SuspectPolicy() {}

    /** A task is a suspect if one more death would be too many. */
    static Lane lane(TaskCounters counters, PoisonPolicy policy, DeathEvidence evidence) {
        return counters.blamed() || hasTooManyDeaths(counters, 1, policy, evidence) ? Lane.ALONE : Lane.AHEAD;
    }

    /** Whether the death that was just added to a task's counters ends in its quarantine. */
    static boolean isToBlame(
            StoredTask task, TaskCounters counters, boolean alone, PoisonPolicy policy, DeathEvidence evidence) {
        return counters.blamed()
                || (alone && runsAloneForSchedule(task) && !task.madeProgress())
                || ((alone || task.lane() == Lane.ALONE)
                        && hasTooManyDeaths(counters, alone ? 0 : -EXTRA_IF_NOT_ALONE, policy, evidence));
    }

    /** Whether a task's deaths, with some more, use up its budget and are too many for chance. */
    private static boolean hasTooManyDeaths(
            TaskCounters counters, int more, PoisonPolicy policy, DeathEvidence evidence) {
        Set<Long> own = counters.deaths().stream().map(Interruption::epoch).collect(toSet());
        Chance chance = Chance.of(evidence.pastDeaths().stream().filter(death -> !own.contains(death.epoch())));
        // An age ends at the last heartbeat.
        Duration length = longestAge(counters).plus(evidence.status().heartbeat());
        return isOverBudget(counters, counters.deaths(), more, policy, runs -> chance.explains(runs, length));
    }

    /** Whether the crash in a sandbox that was just added to a task's counters ends in its quarantine. Chance does not cause those. */
    public static boolean hasTooManyCrashes(TaskCounters counters, PoisonPolicy policy) {
        return isOverBudget(counters, counters.evidence(), 0, policy, runs -> false);
    }

    /** The budget counts from the last run that made progress. All the runs together have a larger one. */
    private static boolean isOverBudget(
            TaskCounters counters, List<Interruption> counted, int more, PoisonPolicy policy, IntPredicate byChance) {
        int all = counters.interruptions() - (counters.evidence().size() - counted.size()) + more;
        int lastProgress = counted.stream().map(Interruption::progress).toList().lastIndexOf(true);
        int sinceProgress = lastProgress < 0 ? all : counted.size() - lastProgress + more;
        int budget = policy.quarantineAfterInterruptions();
        return (sinceProgress >= budget && !byChance.test(sinceProgress))
                || (all >= budget + EXTRA_WITH_PROGRESS && !byChance.test(all));
    }

    /**
     * Whether a schedule's ticks were running at more deaths than their share of the time explains. They are then suspects. Each
     * success resets a tick's own count, which would hide a schedule that kills only sometimes, or only beside other tasks.
     *
     * @param interval from the start of one tick to that of the next
     */
    public static boolean isSuspect(
            RecentDeaths deaths, Supplier<Duration> interval, PoisonPolicy policy, Duration heartbeat) {
        return deaths.duringTicks() >= policy.quarantineAfterInterruptions()
                && !Chance.explains(
                        deaths.duringTicks(),
                        deaths.total(),
                        Chance.seconds(deaths.longestAge().plus(heartbeat)) / Chance.seconds(interval.get()));
    }

    /** Whether a task is a suspect only because its {@linkplain #isSuspect schedule is}. */
    public static boolean runsAloneForSchedule(StoredTask task) {
        return task.recurring() && task.lane() == Lane.ALONE && task.counters().interruptions() == 0;
    }

    /**
     * Whether one more worker may drain for a kind. At most half of the workers isolate at once, so that other work
     * goes on.
     */
    public static boolean mayIsolate(IsolationUsage usage) {
        int needed = usage.onTrial() ? 1 : usage.suspects();
        return usage.isolatingKind() < needed && usage.isolating() < Math.max(1, usage.workers() / 2);
    }

    /** How much longer a busy worker does other work after a culprit was found, so that many culprits cannot keep it down. */
    public static Duration pauseAfterCulprit(IsolationUsage usage, Duration heartbeat) {
        Duration pause = DeathPolicy.returnWindow(heartbeat);
        return usage.sinceCulprit()
                .filter(since -> !usage.onTrial() && !since.isNegative() && since.compareTo(pause) < 0)
                .map(pause::minus)
                .orElse(Duration.ZERO);
    }

    /** How long a task runs alone before other work starts beside it: longer than any of its interrupted runs lasted. */
    public static Duration timeAlone(StoredTask task, Duration isolationLimit) {
        return Durations.longer(
                isolationLimit, longestAge(task.counters()).multipliedBy(3).dividedBy(2));
    }

    private static Duration longestAge(TaskCounters counters) {
        return Duration.ofMillis(Math.max(0, counters.ageMillis().getMax()));
    }
}
