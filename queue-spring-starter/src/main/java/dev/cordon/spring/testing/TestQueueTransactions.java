package dev.cordon.spring.testing;

import dev.cordon.Batch;
import dev.cordon.Enqueued;
import dev.cordon.EnqueuedBatch;
import dev.cordon.Publisher;
import dev.cordon.RecurringTask;
import dev.cordon.Run;
import dev.cordon.Task;
import dev.cordon.TypeOf;
import dev.cordon.WorkQueue;
import dev.cordon.spring.connection.QueueDataSources;
import dev.cordon.spring.transaction.BoundConnection;
import dev.cordon.spring.transaction.QueueTransactions;
import dev.cordon.testkit.TestQueue;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.springframework.core.Ordered;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Transactions for a queue in memory. A task or schedule is added or changed at once, so that a {@code @Transactional}
 * test can run it, and is undone on a rollback. So is a step. A checkpoint and a completion wait for the commit.
 *
 * @param managed whether the context has a transaction manager, without which {@code @Transactional} does nothing
 */
public record TestQueueTransactions(TestQueueProvider queues, QueueDataSources dataSources, boolean managed)
        implements QueueTransactions {
    /** A placeholder, which the store in memory never uses. */
    private static final Connection NO_CONNECTION = (Connection) Proxy.newProxyInstance(
            TestQueueTransactions.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            (proxy, method, arguments) -> {
                throw new UnsupportedOperationException(method.getName());
            });

    @Override
    public List<Enqueued> enqueue(WorkQueue queue, List<? extends Task<?>> tasks) {
        if (tasks.isEmpty() || !joinsTransaction()) {
            return queue.enqueueAll(tasks);
        }
        TestQueue target = queues.current();
        List<Enqueued> enqueued = target.enqueueAll(tasks);
        onRollback(() -> target.rollBack(enqueued));
        return enqueued;
    }

    @Override
    public EnqueuedBatch enqueue(WorkQueue queue, Batch batch, List<? extends Task<?>> tasks) {
        if (!joinsTransaction()) {
            return queue.enqueueBatch(batch, tasks);
        }
        TestQueue target = queues.current();
        EnqueuedBatch enqueued = target.enqueueBatch(batch, tasks);
        if (enqueued.created()) {
            onRollback(() -> {
                target.batches().delete(batch.name());
                target.rollBack(enqueued.tasks());
            });
        }
        return enqueued;
    }

    @Override
    public Set<String> schedule(WorkQueue queue, List<RecurringTask> schedules) {
        if (schedules.isEmpty() || !joinsTransaction()) {
            return queue.scheduleAll(schedules);
        }
        TestQueue target = queues.current();
        Set<String> changed = target.scheduleAll(schedules);
        if (!changed.isEmpty()) {
            onRollback(() -> changed.forEach(target::rollBackSchedule));
        }
        return changed;
    }

    @Override
    public <T> T change(WorkQueue queue, Function<Publisher, T> change) {
        return joinsTransaction()
                ? queues.current().undoably(change, TestQueueTransactions::onRollback)
                : change.apply(queue);
    }

    @Override
    public Run.InTransaction of(Run run) {
        Run.InTransaction writes = run.within(NO_CONNECTION);
        return new Run.InTransaction() {
            @Override
            public void checkpoint(Object state) {
                onCommit(() -> writes.checkpoint(state));
            }

            @Override
            public <T, E extends Exception> T step(String name, TypeOf<T> type, Work<? extends T, E> work) throws E {
                if (!managed) {
                    return writes.step(name, type, work);
                }
                requireTransaction();
                TestQueue target = queues.current();
                return writes.<T, E>step(name, type, () -> {
                    T value = work.call();
                    onRollback(() -> target.rollBackStep(run.taskId(), name));
                    return value;
                });
            }

            @Override
            public void complete(Object result) {
                run.throwIfStopping();
                onCommit(() -> writes.complete(result));
            }

            @Override
            public void complete() {
                run.throwIfStopping();
                onCommit(writes::complete);
            }
        };
    }

    @Override
    public Optional<Integer> connectionsForHandlers() {
        return Optional.empty();
    }

    /** Refuses the transactions that the queue on PostgreSQL would, if the context has a DataSource to compare with. */
    private boolean joinsTransaction() {
        if (!QueueTransactions.isOpen()) {
            return false;
        }
        QueueTransactions.requireWritable();
        return !dataSources.hasDataSource()
                || BoundConnection.find(dataSources.layers()).isPresent();
    }

    private void requireTransaction() {
        if (!joinsTransaction()) {
            throw QueueTransactions.notOpen();
        }
    }

    /** The last write is undone first. */
    private static void onRollback(Runnable undo) {
        TransactionSynchronizationManager.registerSynchronization(new OutcomeCallback(
                () -> {},
                undo,
                -1 - TransactionSynchronizationManager.getSynchronizations().size()));
    }

    private void onCommit(Runnable write) {
        if (!managed) {
            write.run();
            return;
        }
        requireTransaction();
        TransactionSynchronizationManager.registerSynchronization(
                new OutcomeCallback(write, () -> {}, Ordered.LOWEST_PRECEDENCE));
    }

    /** Runs one of two actions, as soon as it is known whether a write that is made now commits or rolls back. */
    private static final class OutcomeCallback implements TransactionSynchronization {
        private final Runnable ifKept;
        private final Runnable ifUndone;
        private final Set<Object> laterSavepoints = new HashSet<>();
        private final int order;
        private boolean decided;

        OutcomeCallback(Runnable ifKept, Runnable ifUndone, int order) {
            this.ifKept = ifKept;
            this.ifUndone = ifUndone;
            this.order = order;
        }

        @Override
        public int getOrder() {
            return order;
        }

        @Override
        public void savepoint(Object savepoint) {
            laterSavepoints.add(savepoint);
        }

        @Override
        public void savepointRollback(Object savepoint) {
            if (!laterSavepoints.contains(savepoint)) {
                decide(ifUndone);
            }
        }

        /** Spring passes on what is thrown here, such as the refusal of a result, but not what afterCompletion throws. */
        @Override
        public void afterCommit() {
            decide(ifKept);
        }

        @Override
        public void afterCompletion(int status) {
            decide(status == STATUS_COMMITTED ? ifKept : ifUndone);
        }

        private void decide(Runnable action) {
            if (!decided) {
                decided = true;
                action.run();
            }
        }
    }
}
