package dev.cordon.spring.transaction;

import dev.cordon.spring.transaction.OpenTransaction.Phase;
import java.sql.Connection;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The connection of the calling thread's transaction on the queue's {@code DataSource}.
 *
 * @param innermost false while a transaction on another resource runs inside it, and receives the synchronizations
 * @param committed whether it is known to have committed already, so that Spring will commit nothing more
 */
public record BoundConnection(ConnectionHolder holder, boolean innermost, boolean committed) {
    /**
     * Call it only while a transaction {@linkplain QueueTransactions#isOpen() is open}. Empty if that has already completed.
     *
     * @param layers the queue's {@code DataSource} and those that it wraps, since a manager may be on any of them
     * @throws IllegalTransactionStateException if the thread's transaction is on another resource
     */
    public static Optional<BoundConnection> find(List<DataSource> layers) {
        ConnectionHolder holder = layers.stream()
                .flatMap(layer -> transactionOn(layer).stream())
                .findFirst()
                .orElseThrow(BoundConnection::onAnotherResource);
        Optional<OpenTransaction> owner = OpenTransaction.owning(holder);
        boolean innermost = owner.map(OpenTransaction::isInnermost).orElse(true);
        Phase phase = owner.map(OpenTransaction::phase).orElse(Phase.ACTIVE);
        if (!innermost && phase != Phase.ACTIVE) {
            throw onAnotherResource();
        }
        // A @Transactional method that an event listener calls joins the completed transaction, and commits nothing.
        return phase == Phase.COMPLETED
                ? Optional.empty()
                : Optional.of(new BoundConnection(holder, innermost, phase == Phase.COMMITTED));
    }

    Connection connection() {
        return holder.getConnection();
    }

    /**
     * A {@code JdbcTemplate} binds a connection for the length of any transaction, also one on another resource, and
     * nobody commits that connection. It marks the holder as synchronized. So does the JDBC manager, but not JPA's.
     */
    private static Optional<ConnectionHolder> transactionOn(DataSource dataSource) {
        return TransactionSynchronizationManager.getResource(dataSource) instanceof ConnectionHolder holder
                        && (!holder.isSynchronizedWithTransaction() || new JdbcProbe(dataSource).hasTransaction())
                ? Optional.of(holder)
                : Optional.empty();
    }

    private static IllegalTransactionStateException onAnotherResource() {
        return new IllegalTransactionStateException(
                "The current transaction is not on the queue's DataSource, so a "
                        + "rollback would not undo this call. Name its DataSource bean in cordon.data-source, or call the "
                        + "queue from a method with @Transactional(propagation = NOT_SUPPORTED) for that transaction's manager.");
    }

    /** Spring tells only a transaction manager whether a bound connection is in a JDBC transaction. */
    private static final class JdbcProbe extends DataSourceTransactionManager {
        private final transient DataSource key;

        JdbcProbe(DataSource key) {
            this.key = key;
        }

        /** Overridden because the setter would replace a transaction-aware proxy with its target. */
        @Override
        public DataSource getDataSource() {
            return key;
        }

        boolean hasTransaction() {
            return isExistingTransaction(doGetTransaction());
        }
    }
}
