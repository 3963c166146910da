package dev.cordon.spi;

import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.flow.Candidate;
import dev.cordon.spi.task.RunId;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Answers a worker's periodic questions about the work in its scope. */
public interface PollStore {
    /**
     * Finds out whether any of a worker's steps has something to do.
     *
     * @param taskIds the tasks that the worker is running
     * @param listRuns whether to fill in {@link PollResult#runs}, which may be slow
     */
    PollResult poll(long worker, Scope scope, Collection<Long> taskIds, boolean listRuns);

    /**
     * Counts what is left in scope, and what failed for good within the given time before now.
     *
     * @param unlessWorkWithin if given, the result is empty while a schedule is due, or a task is running, waits for a retry or
     *     is due within this time. Tasks that are held, paused or {@linkplain Candidate#behind() behind} do not count as work.
     */
    Optional<RemainingWork> remainingWork(Scope scope, Duration failedWithin, @Nullable Duration unlessWorkWithin);

    /**
     * The answer to a poll.
     *
     * @param cancelled those of the given tasks that are to stop
     * @param runs all the runs that the store has for the worker, if they were asked for
     * @param reserved whether it has a {@linkplain IsolationStore#reserve reservation}
     * @param toIsolate kinds with a task for {@link IsolationStore#claim}, the one with the likeliest suspect first
     * @param batchesToEnd whether {@link BatchStore#endFinished} may have something to do
     * @param anyWorkerMayBeDead whether a worker has missed a heartbeat, has one in the future, or is dead and still owns tasks
     * @param nextDue how long until there is a task to promote, or an interrupted one falls due
     * @param nextFiring how long until a schedule in scope is due
     */
    record PollResult(
            boolean alive,
            Set<Long> cancelled,
            Set<RunId> runs,
            boolean reserved,
            List<String> toIsolate,

            boolean batchesToEnd,
            boolean anyWorkerMayBeDead,
            Optional<Duration> nextDue,
            Optional<Duration> nextFiring) {
        public static final PollResult DEAD = new PollResult(
                false, Set.of(), Set.of(), false, List.of(), false, false, Optional.empty(), Optional.empty());
    }

    /** The counts of a {@link dev.cordon.WorkReport} that only the store knows. */
    record RemainingWork(long failed, long quarantined, long blocked, long delayed) {}
}
