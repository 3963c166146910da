package dev.cordon.spring.handler;

import static org.springframework.transaction.TransactionDefinition.PROPAGATION_MANDATORY;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NESTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;

import dev.cordon.Run;
import dev.cordon.TypeOf;
import dev.cordon.spring.transaction.OpenTransaction;
import dev.cordon.spring.transaction.QueueTransactions;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.interceptor.DelegatingTransactionAttribute;
import org.springframework.transaction.interceptor.NoRollbackRuleAttribute;
import org.springframework.transaction.interceptor.RuleBasedTransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Keeps a run that does not succeed from committing its writes, which the task's next run would repeat. It applies to the
 * calling thread until it is closed.
 *
 * <p>It guards the outermost transactions of a handler that is {@code @Transactional} or takes a
 * {@link Run.InTransaction}. They roll back on any exception, and when the run was told to stop. All other transactions
 * keep Spring's rules, since the handler may catch the exception and rely on the commit.
 */
final class HandlerTransactions implements AutoCloseable {
    private static final ThreadLocal<@Nullable HandlerTransactions> CURRENT = new ThreadLocal<>();
    private static final Set<Integer> IN_A_TRANSACTION =
            Set.of(PROPAGATION_REQUIRED, PROPAGATION_REQUIRES_NEW, PROPAGATION_NESTED, PROPAGATION_MANDATORY);

    private final HandlerMethod handler;
    private final List<Run> runs;
    private final Thread thread = Thread.currentThread();
    private final boolean beganInTransaction;

    // A TestQueue runs handlers on the test's thread, which may be in a transaction or in another handler.
    private final int openBefore = OpenTransaction.all().size();
    private final @Nullable HandlerTransactions enclosing = CURRENT.get();

    private boolean handlerIsTransactional;
    private boolean mayCommitAfterStop;

    private HandlerTransactions(HandlerMethod handler, List<Run> runs, boolean beganInTransaction) {
        this.handler = handler;
        this.runs = runs;
        this.beganInTransaction = beganInTransaction;
    }

    /**
     * Guards one call of a handler.
     *
     * @param beganInTransaction whether the thread had a transaction before any interceptor was called, as a test's may
     */
    static HandlerTransactions guard(HandlerMethod handler, List<Run> runs, boolean beganInTransaction) {
        HandlerTransactions transactions = new HandlerTransactions(handler, runs, beganInTransaction);
        CURRENT.set(transactions);
        return transactions;
    }

    /** Records the writes after which a stopped run may still commit, since its work will not be repeated. */
    Run.InTransaction observe(Run.InTransaction writes) {
        return new Run.InTransaction() {
            @Override
            public void checkpoint(Object state) {
                writes.checkpoint(state);
                // A checkpoint from before the stop may be followed by half of the next step.
                mayCommitAfterStop |= isStopping();
            }

            @Override
            public <T, E extends Exception> T step(String name, TypeOf<T> type, Work<? extends T, E> work) throws E {
                return writes.step(name, type, work);
            }

            @Override
            public void complete(Object result) {
                writes.complete(result);
                mayCommitAfterStop = true;
            }

            @Override
            public void complete() {
                writes.complete();
                mayCommitAfterStop = true;
            }
        };
    }

    /** Whether the calling thread is in a transaction, other than that of a test which the handler has not asked to join. */
    boolean isInTransaction() {
        boolean onlyTheTests = beganInTransaction
                && Thread.currentThread().equals(thread)
                && !handlerIsTransactional
                && OpenTransaction.all().size() == openBefore;
        return QueueTransactions.isOpen() && !onlyTheTests;
    }

    /** Rolls back what the handler has left open, or the thread's next task would join it and never commit. */
    @Override
    public void close() {
        if (enclosing == null) {
            CURRENT.remove();
        } else {
            CURRENT.set(enclosing);
        }
        List<OpenTransaction> open = OpenTransaction.all();
        for (int i = open.size() - 1; i >= openBefore; i--) {
            open.get(i).rollBack();
        }
        if (open.size() > openBefore) {
            throw new IllegalTransactionStateException(handler + " left a transaction open, so it was rolled back. "
                    + "Commit it before the handler returns.");
        }
    }

    private boolean isStopping() {
        try {
            runs.forEach(Run::throwIfStopping);
            return false;
        } catch (CancellationException stopped) {
            return true;
        }
    }

    private TransactionAttribute adapt(TransactionAttribute declared, Method method, @Nullable Class<?> targetClass) {
        if (!IN_A_TRANSACTION.contains(declared.getPropagationBehavior())) {
            return declared;
        }
        boolean isHandler = handler.isInvokedAs(method, targetClass);
        handlerIsTransactional |= isHandler;
        boolean guarded = isHandler
                || (handler.takesTransaction() && !TransactionSynchronizationManager.isActualTransactionActive());
        return guarded ? new RollbackOnAnyException(declared) : declared;
    }

    private void onBegin() {
        boolean outermost = OpenTransaction.all().size() == openBefore + 1;
        if (outermost && (handlerIsTransactional || handler.takesTransaction())) {
            mayCommitAfterStop = false;
            TransactionSynchronizationManager.registerSynchronization(new RollbackOnStop());
        }
    }

    private final class RollbackOnAnyException extends DelegatingTransactionAttribute {
        private final TransactionAttribute declared;

        RollbackOnAnyException(TransactionAttribute declared) {
            super(declared);
            this.declared = declared;
        }

        @Override
        public boolean rollbackOn(Throwable thrown) {
            boolean exempt = !declared.rollbackOn(thrown)
                    && declared instanceof RuleBasedTransactionAttribute rules
                    && rules.getRollbackRules().stream()
                            .anyMatch(rule -> rule instanceof NoRollbackRuleAttribute && rule.getDepth(thrown) >= 0);
            mayCommitAfterStop |= exempt;
            return !exempt;
        }
    }

    private final class RollbackOnStop implements TransactionSynchronization {
        @Override
        public void beforeCommit(boolean readOnly) {
            if (!readOnly && !mayCommitAfterStop) {
                runs.forEach(Run::throwIfStopping);
            }
        }
    }

    /** Gives the application's own transaction attributes, and adapts them only on a thread that runs a handler. */
    record AttributeSource(TransactionAttributeSource application) implements TransactionAttributeSource {
        @Override
        public boolean isCandidateClass(Class<?> targetClass) {
            return application.isCandidateClass(targetClass);
        }

        @Override
        public @Nullable TransactionAttribute getTransactionAttribute(Method method, @Nullable Class<?> targetClass) {
            TransactionAttribute declared = application.getTransactionAttribute(method, targetClass);
            HandlerTransactions current = CURRENT.get();
            return declared == null || current == null ? declared : current.adapt(declared, method, targetClass);
        }
    }

    /** Must come after the {@link OpenTransaction.Listener} of the same manager. */
    static final class Listener implements TransactionExecutionListener {
        @Override
        public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
            HandlerTransactions current = CURRENT.get();
            if (current != null
                    && failure == null
                    && transaction.isNewTransaction()
                    && TransactionSynchronizationManager.isSynchronizationActive()) {
                current.onBegin();
            }
        }
    }
}
