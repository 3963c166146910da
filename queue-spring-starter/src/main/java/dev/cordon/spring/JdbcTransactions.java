package dev.cordon.spring;

import dev.cordon.Batch;
import dev.cordon.Enqueued;
import dev.cordon.EnqueuedBatch;
import dev.cordon.Publisher;
import dev.cordon.Run;
import dev.cordon.Schedule;
import dev.cordon.StoreException;
import dev.cordon.Task;
import dev.cordon.WorkQueue;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Writes on the connection that the JDBC or JPA transaction manager has bound to the calling thread. */
record JdbcTransactions(Connections connections) implements Transactions {
    @Override
    public List<Enqueued> enqueue(WorkQueue queue, List<? extends Task<?>> tasks) {
        return tasks.isEmpty() ? List.of() : publish(queue, publisher -> publisher.enqueueAll(tasks));
    }

    @Override
    public EnqueuedBatch enqueue(WorkQueue queue, Batch batch, List<? extends Task<?>> tasks) {
        return publish(queue, publisher -> publisher.enqueueBatch(batch, tasks));
    }

    @Override
    public boolean schedule(WorkQueue queue, String name, Schedule schedule, Task<?> task) {
        return publish(queue, publisher -> publisher.schedule(name, schedule, task));
    }

    @Override
    public Run.InTransaction of(Run run) {
        return new Run.InTransaction() {
            @Override
            public void checkpoint(Object state) {
                run.within(current()).checkpoint(state);
            }

            @Override
            public void complete() {
                run.within(current()).complete();
            }
        };
    }

    @Override
    public Optional<Integer> connectionsForHandlers() {
        return connections.forHandlers();
    }

    private <T> T publish(WorkQueue queue, Function<Publisher, T> call) {
        if (!Transactions.isOpen()) {
            return call.apply(queue);
        }
        Connection connection = current();
        T result = call.apply(queue.within(connection));
        TransactionSynchronizationManager.registerSynchronization(new LateWrites(connection));
        return result;
    }

    private Connection current() {
        Transactions.requireOpen();
        Transactions.requireWritable();
        if (TransactionSynchronizationManager.getResource(connections.application())
                instanceof ConnectionHolder holder) {
            Connection connection = holder.getConnection();
            if (!isBystander(holder, connection)) {
                return connection;
            }
        }
        throw new IllegalTransactionStateException("The current transaction is not on the queue's DataSource, so a "
                + "rollback would not take this back. Name its DataSource bean in cordon.data-source, or call "
                + "the queue from a method with @Transactional(propagation = NOT_SUPPORTED).");
    }

    /** A {@code JdbcTemplate} binds a connection for the length of any transaction, also one that is not on it. */
    private static boolean isBystander(ConnectionHolder holder, Connection connection) {
        try {
            return holder.isSynchronizedWithTransaction() && connection.getAutoCommit();
        } catch (SQLException e) {
            throw new StoreException("The transaction's connection cannot be used: " + e.getMessage(), e);
        }
    }

    /**
     * An {@code afterCommit} callback runs while the transaction still seems open, and Spring commits nothing that it
     * writes. A synchronization that was registered so late is told of the completion, but not of the commit.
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
            try {
                if (status == STATUS_COMMITTED && !onTime && !connection.getAutoCommit()) {
                    connection.commit();
                }
            } catch (SQLException e) {
                throw new StoreException("What the queue was given in afterCommit could not be committed.", e);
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
