package dev.cordon.spi;

import dev.cordon.spi.containment.KindCounters;
import dev.cordon.spi.step.NewStep;
import dev.cordon.spi.task.Claim;
import dev.cordon.spi.task.RunId;
import dev.cordon.spi.task.RunUpdate;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.Transition;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Records what happens in a worker's runs. Every write is fenced: the worker must be alive, and the {@linkplain RunId run} must own its task. */
public interface RunStore extends SuccessStore {
    /** Ends runs in any way but success, and returns the transitions of those that passed the fence. A {@linkplain Transition#followsCleanRun() clean run} resets its kind. */
    List<Transition> finish(long worker, Collection<RunId> runs, Function<StoredTask, Transition> rule);

    /**
     * Says which of the worker's runs are stuck: they ignore their stop, and their threads go on after their outcomes are stored. Call
     * it before {@link #finish} for a new one. Until it is left out, or the worker is gone, neither the task nor its replacement starts,
     * and the run counts against the limits of its kind.
     */
    void setStuck(long worker, Collection<RunId> runs);

    /** Stores the {@linkplain NewStep#result results} of runs whose successes are recorded next.  */
    void saveResults(long worker, Map<RunId, NewStep> results);

    /** Changes the counters of a kind, if it is stored, and returns the new ones. */
    Optional<KindCounters> updateKind(String kind, UnaryOperator<KindCounters> rule);

    /** Updates tasks that go on running, and returns the runs that passed the fence. It skips those that a handler's transaction has completed. */
    Set<RunId> update(long worker, Map<RunId, RunUpdate> updates);

    /**
     * Tells, without waiting, what handlers' transactions have done to their tasks, in the order of the checks. The replacement of
     * a task that has ended starts.
     */
    List<Ownership> checkTransactions(long worker, List<TransactionCheck> checks);

    /**
     * A run whose handler has returned, and that wrote in a transaction of its own.
     *
     * @param successExpected whether a task that has ended counts as a success of its kind, as in {@link #succeed}
     * @param rollBackIfOpen whether the store ends the transaction if that is still open
     */
    record TransactionCheck(Claim claim, boolean successExpected, boolean rollBackIfOpen) {}

    /** Whether a run still owns its task. */
    enum Ownership {
        OWNED,
        /** It does, and a transaction that wrote for it is still open. */
        LOCKED,
        /** A transaction has completed the task. */
        SUCCEEDED,
        /** The worker is dead. */
        LOST
    }
}
