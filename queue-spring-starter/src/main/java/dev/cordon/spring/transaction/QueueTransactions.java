package dev.cordon.spring.transaction;

import dev.cordon.Batch;
import dev.cordon.Enqueued;
import dev.cordon.EnqueuedBatch;
import dev.cordon.Publisher;
import dev.cordon.RecurringTask;
import dev.cordon.Run;
import dev.cordon.Task;
import dev.cordon.WorkQueue;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Makes a queue's writes join the Spring transaction of the calling thread. */
public interface QueueTransactions {
    /** Enqueues in the current transaction, or commits at once if there is none. */
    List<Enqueued> enqueue(WorkQueue queue, List<? extends Task<?>> tasks);

    EnqueuedBatch enqueue(WorkQueue queue, Batch batch, List<? extends Task<?>> tasks);

    Set<String> schedule(WorkQueue queue, List<RecurringTask> schedules);

    /** Makes a change to tasks, schedules or batches that exist. */
    <T> T change(WorkQueue queue, Function<Publisher, T> change);

    /** Writes in the transaction that is current at each call, which need not have begun yet. */
    Run.InTransaction of(Run run);

    /** How many connections handlers may use and still leave half of the pool to the application, if that is known. */
    Optional<Integer> connectionsForHandlers();

    /**
     * While a {@code @TransactionalEventListener} runs, the transaction that has ended still counts as active and its
     * connection is still bound, but synchronization is off.
     */
    static boolean isOpen() {
        return TransactionSynchronizationManager.isActualTransactionActive()
                && TransactionSynchronizationManager.isSynchronizationActive();
    }

    /** Call it before any SQL, since a failed write would abort the transaction. */
    static void requireWritable() {
        if (TransactionSynchronizationManager.isCurrentTransactionReadOnly()) {
            throw new IllegalTransactionStateException("The queue cannot write in a read-only transaction. "
                    + "Remove readOnly, or call it from a method with @Transactional(propagation = REQUIRES_NEW).");
        }
    }

    static IllegalTransactionStateException notOpen() {
        return new IllegalTransactionStateException(
                "Run.InTransaction was used outside a transaction. Make the handler @Transactional, or call it in a TransactionTemplate.");
    }
}
