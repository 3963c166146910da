package dev.cordon;

import java.time.Duration;
import java.util.Optional;

/**
 * The tasks of one kind in one queue, as part of an {@link Overview}.
 *
 * @param history the succeeded and cancelled tasks that are still kept
 * @param oldestDue the longest that a task which is next to be claimed at its priority has been ready
 * @param oldestRunnable the same, of the tasks that no rate, no hold and no key's order blocks
 * @param sinceLastSuccess to within a second, whether or not history is kept
 * @param longestRun the age of the oldest run on a live worker that has no stuck run
 * @param blockedKeys how many keys are {@linkplain BlockedKey blocked}
 * @param paused whether the queue or the kind is
 * @param workers the live workers that serve the queue and handle the kind
 */
public record Workload(
        String queue,
        String kind,
        Tally ready,
        Tally delayed,
        Tally running,
        Tally quarantined,
        Tally failed,
        Tally history,
        Optional<Duration> oldestDue,
        Optional<Duration> oldestRunnable,
        Optional<Duration> sinceLastSuccess,
        Optional<Duration> longestRun,
        Optional<DueSchedules> dueSchedules,
        int blockedKeys,
        boolean paused,
        int workers) {

    /** Everything that is stored, in any state. */
    public Tally stored() {
        return ready.plus(delayed).plus(running).plus(quarantined).plus(failed).plus(history);
    }

    /**
     * The schedules that are free to fire and have not yet. Orphaned ones count only while no worker at all is live.
     *
     * @param latest the name of the one that is furthest behind
     * @param lateBy how far that one is behind
     */
    public record DueSchedules(long count, String latest, Duration lateBy) {}
}
