package dev.cordon.spi.task;

import dev.cordon.TaskState;
import java.time.Duration;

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
 * @param madeProgress whether it runs, and has saved a new checkpoint since its claim
 */
public record StoredTask(
        long id,
        long claimNumber,
        String queue,
        String kind,
        int payloadBytes,
        TaskState state,
        Lane lane,
        Duration dueIn,
        Transition.Reason reason,
        TaskCounters counters,
        boolean recurring,
        boolean cancelled,
        boolean replaced,
        boolean shared,
        boolean madeProgress) {

    public Claim claim() {
        return new Claim(id, claimNumber, queue, kind, payloadBytes, counters.attempts(), counters.interruptions());
    }

    public StoredTask withDueIn(Duration newDueIn) {
        return new StoredTask(
                id,
                claimNumber,
                queue,
                kind,
                payloadBytes,
                state,
                lane,
                newDueIn,
                reason,
                counters,
                recurring,
                cancelled,
                replaced,
                shared,
                madeProgress);
    }

    public RunId run() {
        return new RunId(id, claimNumber);
    }
}
