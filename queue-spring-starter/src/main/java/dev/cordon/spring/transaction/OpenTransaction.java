package dev.cordon.spring.transaction;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * A transaction that a transaction manager bean has begun on this thread, and has not yet cleaned up. Spring itself does
 * not tell which transaction a bound connection belongs to, or whether that transaction has already committed.
 */
public final class OpenTransaction implements TransactionSynchronization {
    private static final ThreadLocal<@Nullable List<OpenTransaction>> OPEN = new ThreadLocal<>();

    enum Phase {
        ACTIVE,
        /** It is running its {@code afterCommit} callbacks. */
        COMMITTED,
        /** It is running its {@code afterCompletion} callbacks, and with them transactional event listeners. */
        COMPLETED
    }

    private final PlatformTransactionManager manager;
    private final TransactionStatus status;
    private final List<Object> resourcesAtBegin =
            List.copyOf(TransactionSynchronizationManager.getResourceMap().values());
    private Phase phase = Phase.ACTIVE;

    private OpenTransaction(PlatformTransactionManager manager, TransactionStatus status) {
        this.manager = manager;
        this.status = status;
    }

    /** The outermost comes first. */
    public static List<OpenTransaction> all() {
        return List.copyOf(Objects.requireNonNullElse(OPEN.get(), List.of()));
    }

    /** The transaction that bound this connection. Empty if its manager is not a bean. */
    static Optional<OpenTransaction> owning(ConnectionHolder holder) {
        return all().stream().filter(it -> it.resourcesAtBegin.contains(holder)).findFirst();
    }

    Phase phase() {
        return phase;
    }

    boolean isInnermost() {
        List<OpenTransaction> all = all();
        return all.indexOf(this) == all.size() - 1;
    }

    public void rollBack() {
        manager.rollback(status);
    }

    @Override
    public void afterCommit() {
        phase = Phase.COMMITTED;
    }

    @Override
    public void afterCompletion(int outcome) {
        phase = Phase.COMPLETED;
    }

    /** First, so that the phase is up to date in the application's callbacks. */
    @Override
    public int getOrder() {
        return Ordered.HIGHEST_PRECEDENCE;
    }

    /** Records the transactions of one manager. */
    public record Listener(PlatformTransactionManager manager) implements TransactionExecutionListener {
        @Override
        public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
            if (failure == null && transaction.isNewTransaction() && transaction instanceof TransactionStatus status) {
                OpenTransaction begun = new OpenTransaction(manager, status);
                List<OpenTransaction> open = new ArrayList<>(all());
                open.add(begun);
                OPEN.set(open);
                if (TransactionSynchronizationManager.isSynchronizationActive()) {
                    TransactionSynchronizationManager.registerSynchronization(begun);
                }
            }
        }

        @Override
        public void afterCommit(TransactionExecution transaction, @Nullable Throwable failure) {
            remove(transaction);
        }

        @Override
        public void afterRollback(TransactionExecution transaction, @Nullable Throwable failure) {
            remove(transaction);
        }

        private static void remove(TransactionExecution transaction) {
            List<OpenTransaction> open = OPEN.get();
            if (open != null && open.removeIf(it -> it.status.equals(transaction)) && open.isEmpty()) {
                OPEN.remove();
            }
        }
    }
}
