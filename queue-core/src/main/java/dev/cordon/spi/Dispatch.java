package dev.cordon.spi;

import dev.cordon.Progress;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Hands tasks to a worker and takes them back. A write for a worker is fenced: it must live, and the {@linkplain RunId run} must hold its task. */
public interface Dispatch {
    /**
     * Claims due tasks of the given kinds, except what is paused, on trial, has a flow key, or has limits as a whole kind. Each queue gives its interrupted
     * tasks first. The rest go by priority: {@link Lane#AHEAD} first, then the backlog in the order in which it became ready. It stops at the demand's slots,
     * or before the task that would pass its bytes, but gives at least one. It goes on into the demand's prefetch for as
     * long as every task so far is from the backlog and of a quick kind.
     */
    List<Claim> claim(long worker, List<String> kinds, List<String> quickKinds, List<Demand> demands);

    /** Where in scope a task that is no suspect is due, of a kind that is not on trial, held or paused. By queue and kind. */
    List<Backlog> backlogs(Scope scope);

    /**
     * Applies a rule at a kind's gate, unless the worker is dead, the kind is held or paused, or the gate stays taken. The
     * store may undo what the rule did and apply it again, so the rule must change nothing except through the gate.
     */
    <T> Optional<T> atGate(long worker, String kind, Function<Gate, T> rule);

    /** Separate from the claim, so that a payload which kills its reader is counted like any other killer. */
    Map<Long, Load> load(Collection<Long> taskIds);

    /**
     * Ends tasks as succeeded, with one more attempt and no interruptions. It drops their checkpoints, lets their
     * schedules fire again, starts their replacements, and {@linkplain #acquit acquits} their kinds. Tasks of a kind with no history may vanish.
     *
     * @return how many passed the fence
     */
    int succeed(long worker, Collection<RunId> runs);

    /** Gives a kind a {@linkplain KindStanding#CLEAN clean} standing, and notes that it has just succeeded in the queue. */
    void acquit(String queue, String kind);

    /** Ends runs in any other way, and returns the moves of those that passed the fence. */
    List<Move> finish(long worker, Collection<RunId> runs, Function<Entry, Move> rule);

    /** Tells, without waiting, what a handler's transaction has made of its task. If that has ended, its replacement starts. */
    Hold hold(long worker, RunId run);

    /** Rolls back the handler's transaction that keeps a task {@link Hold#LOCKED}. A store with none has nothing to do. */
    default void endTransaction(long worker, long taskId) {}

    /** Adds to the history of a task that goes on running. It does not wait for a handler's transaction. */
    boolean note(long worker, RunId run, Note note);

    void report(long worker, Map<RunId, Progress> progress);

    /** Looks at the given tasks of a worker, and at whatever else may need one of its steps. */
    Survey survey(long worker, Scope scope, Collection<Long> taskIds);

    /** All the runs that a worker holds. It may be slow. */
    Set<RunId> held(long worker);

    /**
     * Whether any schedule in scope is due, or any task runs, waits for a retry or is due within the horizon. What is
     * held or paused does not count, and neither does what is {@linkplain Gate.Candidate#behind() behind}.
     */
    boolean hasWork(Scope scope, Duration horizon);

    /** Counts what is left in scope, and what failed for good within the given time before now. */
    Leftovers leftovers(Scope scope, Duration failedWithin);

    /** The due tasks of one kind in one queue. */
    record Backlog(String queue, String kind) {}

    /** The room that a worker has in one queue. */
    record Demand(String queue, int slots, int prefetch, long bytes) {
        public Demand withoutPrefetch() {
            return new Demand(queue, slots, 0, bytes);
        }
    }

    /** The tasks that a worker can run: those of any of the kinds in any of the queues. */
    record Scope(List<String> queues, List<String> kinds) {}

    /**
     * What a run starts from.
     *
     * @param salt a random number, chosen when the task got this payload
     */
    @SuppressWarnings("ArrayRecordComponent") // Payloads are not copied on their way to the handler.
    record Load(
            byte[] payload,
            long salt,
            @Nullable Instant fireTime,
            @Nullable String trace) {}

    /** A worker's hold on a task. */
    enum Hold {
        HELD,
        /** A transaction that wrote for it is still open. */
        LOCKED,
        /** A transaction has completed it. */
        SUCCEEDED,
        /** The worker is dead. */
        LOST
    }

    /**
     * A worker as the store sees it.
     *
     * @param cancelled the given tasks that are to stop
     * @param reserved whether it has a {@linkplain Isolation#reserve reservation}
     * @param toIsolate kinds with a task for {@link Isolation#claim}, the one with the likeliest suspect first
     * @param gated kinds that have limits as a whole, or due tasks with flow keys, by name
     * @param batchesToSettle whether {@link Upkeep#settleBatches} may have something to do
     * @param anySilent whether a worker has missed a heartbeat, has one in the future, or is dead and still holds tasks
     * @param nextDue how long until there is a task to promote, or an interrupted one falls due
     * @param nextFiring how long until a schedule in scope is due
     */
    record Survey(
            boolean alive,
            Set<Long> cancelled,
            boolean reserved,
            List<String> toIsolate,
            List<String> gated,
            boolean batchesToSettle,
            boolean anySilent,
            Optional<Duration> nextDue,
            Optional<Duration> nextFiring) {
        public static final Survey DEAD = new Survey(
                false, Set.of(), false, List.of(), List.of(), false, false, Optional.empty(), Optional.empty());
    }

    /** The counts of a {@link dev.cordon.WorkReport} that only the store knows. */
    record Leftovers(long failed, long quarantined, long held, long delayed) {}
}
