package dev.cordon.spring.transaction;

import dev.cordon.Batch;
import dev.cordon.Enqueued;
import dev.cordon.EnqueuedBatch;
import dev.cordon.Publisher;
import dev.cordon.RecurringTask;
import dev.cordon.Run;
import dev.cordon.StoreException;
import dev.cordon.Task;
import dev.cordon.TypeOf;
import dev.cordon.WorkQueue;
import dev.cordon.spring.connection.QueueDataSources;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Writes on the connection that the JDBC or JPA transaction manager has bound to the calling thread. */
public record JdbcQueueTransactions(QueueDataSources dataSources) implements QueueTransactions {
    @Override
    public List<Enqueued> enqueue(WorkQueue queue, List<? extends Task<?>> tasks) {
        return tasks.isEmpty() ? List.of() : publish(queue, publisher -> publisher.enqueueAll(tasks));
    }

    @Override
    public EnqueuedBatch enqueue(WorkQueue queue, Batch batch, List<? extends Task<?>> tasks) {
        return publish(queue, publisher -> publisher.enqueueBatch(batch, tasks));
    }

    @Override
    public Set<String> schedule(WorkQueue queue, List<RecurringTask> schedules) {
        return schedules.isEmpty() ? Set.of() : publish(queue, publisher -> publisher.scheduleAll(schedules));
    }

    @Override
    public Run.InTransaction of(Run run) {
        return new Run.InTransaction() {
            @Override
            public void checkpoint(Object state) {
                run.within(current()).checkpoint(state);
            }

            @Override
            public <T, E extends Exception> T step(String name, TypeOf<T> type, Work<? extends T, E> work) throws E {
                return run.within(current()).step(name, type, work);
            }

            @Override
            public void complete(Object result) {
                run.within(current()).complete(result);
            }

            @Override
            public void complete() {
                run.within(current()).complete();
            }
        };
    }

    @Override
    public Optional<Integer> connectionsForHandlers() {
        return dataSources.connectionsForHandlers();
    }

    /** After its commit JPA turns auto-commit on again, and a change needs a transaction. */
    @Override
    public <T> T change(WorkQueue queue, Function<Publisher, T> change) {
        return writable().filter(bound -> !isAutoCommit(bound.connection())).isPresent()
                ? publish(queue, change)
                : change.apply(queue);
    }

    private <T> T publish(WorkQueue queue, Function<Publisher, T> call) {
        BoundConnection bound = writable().orElse(null);
        if (bound == null) {
            return call.apply(queue);
        }
        T result = call.apply(queue.within(bound.connection()));
        if (bound.committed()) {
            commitLateWrites(bound.connection());
        } else if (bound.innermost()) {
            TransactionSynchronizationManager.registerSynchronization(new LateWrites(bound.connection()));
        }
        return result;
    }

    private Connection current() {
        return writable().orElseThrow(QueueTransactions::notOpen).connection();
    }

    /** Empty outside a transaction. */
    private Optional<BoundConnection> writable() {
        if (!QueueTransactions.isOpen()) {
            return Optional.empty();
        }
        QueueTransactions.requireWritable();
        return BoundConnection.find(dataSources.layers());
    }

    private static boolean isAutoCommit(Connection connection) {
        try {
            return connection.getAutoCommit();
        } catch (SQLException e) {
            throw new StoreException("The transaction's connection cannot be used: " + e.getMessage(), e);
        }
    }

    /**
     * An {@code afterCommit} callback runs while the transaction still seems open, and Spring commits nothing that it
     * writes.
     */
    private static void commitLateWrites(Connection connection) {
        try {
            if (!isAutoCommit(connection)) {
                connection.commit();
            }
        } catch (SQLException e) {
            throw new StoreException("The queue's writes in afterCommit could not be committed.", e);
        }
    }

    /**
     * Detects writes in {@code afterCommit} when the transaction manager is not a bean, and so has no
     * {@link OpenTransaction}. A synchronization that was registered so late is told of the completion, but not of the commit.
     */
    private static final class LateWrites implements TransactionSynchronization {
        private final Connection connection;
        private boolean onTime;

        LateWrites(Connection connection) {
            this.connection = connection;
        }

        @Override
        public void beforeCompletion() {
            onTime = true;
        }

        @Override
        public void afterCommit() {
            onTime = true;
        }

        @Override
        public void afterCompletion(int status) {
            if (status == STATUS_COMMITTED && !onTime) {
                commitLateWrites(connection);
            }
        }

        /** Equal for one connection, so that a transaction keeps only one, however many tasks it enqueues. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof LateWrites that && connection.equals(that.connection) && onTime == that.onTime;
        }

        @Override
        public int hashCode() {
            return connection.hashCode();
        }
    }
}
