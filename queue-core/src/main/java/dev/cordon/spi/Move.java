package dev.cordon.spi;

import java.time.Duration;
import java.util.List;

/** What a policy has decided about one task: its new standing, where it goes, and what its history gains. */
public record Move(Entry task, Standing standing, Destination to, List<Note> notes) {
    /** Where a task goes. */
    public sealed interface Destination {}

    /**
     * It waits for a worker.
     *
     * @param dueIn negative to keep an earlier place in line
     * @param suspicion among suspects, the highest goes first
     */
    public record Waiting(Lane lane, Duration dueIn, Reason reason, double suspicion) implements Destination {}

    /** It goes on waiting or running, in this lane. */
    public record Unmoved(Lane lane, double suspicion) implements Destination {}

    /** It ends, and frees its key. */
    public record Failed() implements Destination {}

    /** Why a task is not due yet. */
    public enum Reason {
        /** A publisher or an operator said so. */
        DELAY,
        /** Its last run failed or was interrupted. */
        RETRY,
        QUARANTINE
    }
}
