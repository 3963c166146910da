package dev.cordon.spi.task;

import dev.cordon.TaskState;
import java.time.Duration;
import java.util.Optional;

/**
 * A task as policies see it.
 *
 * @param claimNumber {@linkplain RunId#claim() that of its run}, or 0 if it does not run
 * @param lane the lane that it waits in or was claimed from
 * @param dueIn negative once it is due
 * @param reason why it waits, if it does
 * @param recurring whether it is the current tick of a schedule
 * @param cancelled whether it was cancelled while it ran, and has yet to end
 * @param replaced whether a replacement has taken its key
 * @param shared whether enqueues from inside and outside its batch both rely on it, because one replaced the other
 * @param expired whether it is unfinished, and its deadline has passed
 * @param work what its run has stored, if it runs
 */
public record StoredTask(
        long id,
        long claimNumber,
        String queue,
        String kind,
        int payloadBytes,
        Optional<String> uniqueKey,
        Optional<String> flowKey,
        TaskState state,
        Lane lane,
        Duration dueIn,
        Transition.Reason reason,
        TaskCounters counters,
        boolean recurring,
        boolean cancelled,
        boolean replaced,
        boolean shared,
        boolean expired,
        RunWork work) {

    /**
     * What a run has stored since its claim.
     *
     * @param step the step that it is in, if that is known
     */
    public record RunWork(boolean savedCheckpoint, boolean finishedStep, Optional<String> step) {
        public static final RunWork NONE = new RunWork(false, false, Optional.empty());
    }

    public boolean madeProgress() {
        return work.savedCheckpoint || work.finishedStep;
    }

    public Claim claim() {
        return new Claim(id, claimNumber, queue, kind, payloadBytes, counters.attempts(), counters.interruptions());
    }

    public RunId run() {
        return new RunId(id, claimNumber);
    }

    public StoredTask withDueIn(Duration newDueIn) {
        return with(newDueIn, work);
    }

    /** For a live worker, which knows better than the store where its run ended. */
    public StoredTask inStep(Optional<String> step) {
        return with(dueIn, new RunWork(work.savedCheckpoint, work.finishedStep, step));
    }

    private StoredTask with(Duration newDueIn, RunWork newWork) {
        return new StoredTask(
                id,
                claimNumber,
                queue,
                kind,
                payloadBytes,
                uniqueKey,
                flowKey,
                state,
                lane,
                newDueIn,
                reason,
                counters,
                recurring,
                cancelled,
                replaced,
                shared,
                expired,
                newWork);
    }
}
