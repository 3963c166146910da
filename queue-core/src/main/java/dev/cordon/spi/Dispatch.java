package dev.cordon.spi;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Hands tasks to a worker and takes them back. A write for a worker is fenced: it must live, and hold the task. */
public interface Dispatch {
    /**
     * Claims due tasks of the given kinds, except kinds on trial. Each queue gives its {@link Lane#AHEAD} tasks first,
     * then its backlog by priority, due time and id. It stops at the demand's slots, or before the task that would pass
     * its bytes, but gives at least one.
     */
    List<Entry> claim(long worker, List<String> kinds, List<Demand> demands);

    /** Separate from the claim, so that a payload which kills its reader is counted like any other killer. */
    Map<Long, byte[]> payloads(Collection<Long> taskIds);

    /**
     * Ends tasks as succeeded, with one more attempt and no interruptions. It frees their keys, and gives their kinds a
     * {@linkplain KindStanding#CLEAN clean} standing.
     *
     * @return how many passed the fence
     */
    int succeed(long worker, Collection<Long> taskIds);

    /** Ends runs in any other way, and returns the moves of those that passed the fence. */
    List<Move> finish(long worker, Collection<Long> taskIds, Function<Entry, Move> rule);

    /** Adds to the history of a task that goes on running. */
    void note(long worker, long taskId, Note note);

    /** Makes a batch of delayed tasks that have fallen due claimable, whatever their kind. */
    Promotion promote();

    Survey survey(long worker, Scope scope);

    /** Whether any task in scope runs, waits for a retry, or is due within the horizon, held kinds aside. */
    boolean hasWork(Scope scope, Duration horizon);

    /** Counts what is left in scope, and what failed for good within the given time before now. */
    Leftovers leftovers(Scope scope, Duration failedWithin);

    /** The room that a worker has in one queue. */
    record Demand(String queue, int slots, long bytes) {}

    /** The tasks that a worker can run: those of any of the kinds in any of the queues. */
    record Scope(List<String> queues, List<String> kinds) {}

    /** How many tasks were promoted, and how long until the next task of any lane falls due. */
    record Promotion(int count, Optional<Duration> nextDue) {}

    /**
     * A worker as the store sees it.
     *
     * @param reserved whether it has a {@linkplain Isolation#reserve reservation}
     * @param toIsolate kinds with a task for {@link Isolation#claim}, the one with the likeliest suspect first
     */
    record Survey(boolean alive, Set<Long> held, boolean reserved, List<String> toIsolate) {
        public static final Survey DEAD = new Survey(false, Set.of(), false, List.of());
    }

    /** The counts of a {@link dev.cordon.WorkReport} that only the store knows. */
    record Leftovers(long failed, long quarantined, long held, long delayed) {}
}
