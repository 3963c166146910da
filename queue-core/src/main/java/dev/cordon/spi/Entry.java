package dev.cordon.spi;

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
 * @param superseded whether a replacement has taken its key
 * @param shared whether enqueues from inside and outside its batch both rely on it, because one replaced the other
 * @param advanced whether it runs, and has saved a new checkpoint at least {@link #HEADWAY} after its claim
 * @param recentDeaths for a tick, {@linkplain ScheduleEntry#recentDeaths() those of its schedule}
 */
public record Entry(
        long id,
        long claimNumber,
        String queue,
        String kind,
        int payloadBytes,
        TaskState state,
        Lane lane,
        Duration dueIn,
        Move.Reason reason,
        Standing standing,
        boolean recurring,
        boolean cancelled,
        boolean superseded,
        boolean shared,
        boolean advanced,
        int recentDeaths) {

    public static final Duration HEADWAY = Duration.ofMinutes(10);

    public Claim claim() {
        return new Claim(id, claimNumber, queue, kind, payloadBytes, standing.attempts(), standing.interruptions());
    }

    public Entry withDueIn(Duration newDueIn) {
        return new Entry(
                id,
                claimNumber,
                queue,
                kind,
                payloadBytes,
                state,
                lane,
                newDueIn,
                reason,
                standing,
                recurring,
                cancelled,
                superseded,
                shared,
                advanced,
                recentDeaths);
    }

    public RunId run() {
        return new RunId(id, claimNumber);
    }
}
