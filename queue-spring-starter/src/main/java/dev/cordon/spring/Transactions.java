package dev.cordon.spring;

import dev.cordon.Batch;
import dev.cordon.Enqueued;
import dev.cordon.EnqueuedBatch;
import dev.cordon.Publisher;
import dev.cordon.Run;
import dev.cordon.Schedule;
import dev.cordon.Task;
import dev.cordon.WorkQueue;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** How a queue takes part in the Spring transaction of the calling thread. */
interface Transactions {
    /** In the current transaction or, without one, at once. */
    List<Enqueued> enqueue(WorkQueue queue, List<? extends Task<?>> tasks);

    EnqueuedBatch enqueue(WorkQueue queue, Batch batch, List<? extends Task<?>> tasks);

    boolean schedule(WorkQueue queue, String name, Schedule schedule, Task<?> task);

    /** For a change to tasks, schedules or batches that exist. */
    <T> T change(WorkQueue queue, Function<Publisher, T> change);

    /** Writes in the transaction that is current at each call, which need not have begun yet. */
    Run.InTransaction of(Run run);

    /** How many connections handlers may hold and still leave half of the pool to the application, if that is known. */
    Optional<Integer> connectionsForHandlers();

    /**
     * While a {@code @TransactionalEventListener} runs, the transaction that has ended still counts as active and its
     * connection is still bound, but synchronization is off.
     */
    static boolean isOpen() {
        return TransactionSynchronizationManager.isActualTransactionActive()
                && TransactionSynchronizationManager.isSynchronizationActive();
    }

    /** Before any SQL, which would abort the transaction. */
    static void requireWritable() {
        if (TransactionSynchronizationManager.isCurrentTransactionReadOnly()) {
            throw new IllegalTransactionStateException("The queue cannot write in a read-only transaction. "
                    + "Remove readOnly, or call it from a method with @Transactional(propagation = REQUIRES_NEW).");
        }
    }

    static IllegalTransactionStateException notOpen() {
        return new IllegalTransactionStateException(
                "Run.InTransaction was used outside a transaction. Make the handler @Transactional.");
    }
}
