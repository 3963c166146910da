package dev.cordon;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A step or wait of a task as it was at one moment, without its value.
 *
 * @param startedAt when it was last begun
 * @param dueAt when a sleep ends, or a wait for a signal times out
 * @param signals the names of the signals that it waits or waited for
 * @param received the one of those that came; empty after a timeout
 */
public record StepStatus(
        String name,
        Type type,
        State state,
        Instant startedAt,
        Optional<Instant> endedAt,
        Optional<Instant> dueAt,
        List<String> signals,
        Optional<String> received,
        int valueBytes) {
    public StepStatus {
        signals = List.copyOf(signals);
    }

    /** The call that made it. */
    public enum Type {
        /** {@link Steps#step} */
        WORK,
        SLEEP,
        /** {@link Run#await} or {@link Run#awaitAny} */
        SIGNAL,
        /** {@link Run#start} */
        CHILDREN,
        /** {@link Children#awaitAll} */
        ALL_CHILDREN,
        /** {@link Children#awaitAny} */
        ANY_CHILD
    }

    /** How far it is. Work that is under way is listed only if the task was interrupted before, since listing it costs a write. */
    public enum State {
        RUNNING,
        /** The run ended during it, or no longer reaches this wait. */
        INTERRUPTED,
        /** Its work threw. */
        FAILED,
        WAITING,
        DONE
    }
}
