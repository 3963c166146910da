package dev.cordon.spi;

import dev.cordon.Retention;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.schedule.Firing;
import dev.cordon.spi.schedule.StoredSchedule;
import dev.cordon.spi.task.Transition;
import dev.cordon.spi.worker.ActivityReport;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Does the maintenance that any worker performs for all. Each call handles a limited number of rows, and skips locked
 * ones.
 */
public interface UpkeepStore {
    /** How much longer a cancelled task is kept, each time that its clean-up is found not to be done. */
    Duration KEPT_FOR_CLEAN_UP = Duration.ofMinutes(1);

    /**
     * Makes some delayed tasks that have fallen due claimable, whatever their kind. It also cancels the waiting tasks
     * that were replaced or cancelled while they ran, starts the replacements of tasks that have ended, ends
     * the tasks that have expired, and resumes those whose waits are over.
     */
    Outcome promote();

    /**
     * Fires some of the due schedules in scope that have no unfinished tick, and whose kind and queue are neither
     * paused nor held.
     */
    Outcome fire(Scope scope, Function<StoredSchedule, Firing> rule);

    /**
     * Finds where the history of each kind exceeds its stored retention, or the given one if it has none stored. It
     * also deletes the batches that are past their retention, unless a follow-up still needs them, and all but the
     * latest {@value dev.cordon.Death#KEPT} deaths, and activity that is older than {@link dev.cordon.KindActivity#KEPT}.
     */
    List<ExpiredHistory> findExpiredHistory(Retention fallback);

    /**
     * Removes some succeeded and cancelled tasks, with everything that refers to them. A task whose unique key is still
     * taken stays, and its age is counted from when the key becomes free. So does one whose clean-up may still read its steps.
     *
     * @return whether there may be more
     */
    boolean deleteHistory(ExpiredHistory expired);

    /** Stores the sums of a worker's runs, unless it is dead: its outcomes may then have been refused too. */
    void addActivity(long worker, ActivityReport report);

    /** Stores the last sums of a worker that has just left. */
    void addLastActivity(ActivityReport report);

    /**
     * How many tasks or schedules were processed, and how long until the next falls due.
     *
     * @param expired the transitions of the tasks that it ended because of their deadlines
     */
    record Outcome(int count, Optional<Duration> nextDue, List<Transition> expired) {
        public Outcome(int count, Optional<Duration> nextDue) {
            this(count, nextDue, List.of());
        }
    }

    /** The history of a kind up to and including a task. */
    record ExpiredHistory(String kind, Instant endedAt, long taskId) {}
}
