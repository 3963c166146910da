package dev.cordon.spring;

import dev.cordon.ScheduleStatus;
import dev.cordon.Schedules;
import java.util.List;
import java.util.Optional;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Refuses to change a schedule that the current transaction has declared. The change would go over another connection,
 * and so would take effect before the declaration.
 */
record CommittedSchedules(Schedules all) implements Schedules {
    static void excludeUntilCommit(String name) {
        if (Transactions.isOpen()) {
            TransactionSynchronizationManager.registerSynchronization(new Uncommitted(name));
        }
    }

    @Override
    public Optional<ScheduleStatus> find(String name) {
        return all.find(name);
    }

    @Override
    public List<ScheduleStatus> list(String afterName, int limit) {
        return all.list(afterName, limit);
    }

    @Override
    public boolean pause(String name) {
        return all.pause(committed(name));
    }

    @Override
    public boolean resume(String name) {
        return all.resume(committed(name));
    }

    @Override
    public boolean trigger(String name) {
        return all.trigger(committed(name));
    }

    @Override
    public boolean delete(String name) {
        return all.delete(committed(name));
    }

    private static String committed(String name) {
        if (Transactions.isOpen()
                && TransactionSynchronizationManager.getSynchronizations().stream()
                        .anyMatch(it -> it instanceof Uncommitted declared && declared.holds(name))) {
            throw new IllegalTransactionStateException(
                    ("Schedule \"%s\" was declared in the current transaction, which "
                                    + "schedules() does not join. Change it after the commit, as in a @TransactionalEventListener.")
                            .formatted(name));
        }
        return name;
    }

    private static final class Uncommitted implements TransactionSynchronization {
        private final String name;
        private boolean ending;

        Uncommitted(String name) {
            this.name = name;
        }

        /** Every {@code afterCommit} callback comes later than this, and runs while the transaction still seems open. */
        @Override
        public void beforeCompletion() {
            ending = true;
        }

        boolean holds(String schedule) {
            return !ending && name.equals(schedule);
        }
    }
}
