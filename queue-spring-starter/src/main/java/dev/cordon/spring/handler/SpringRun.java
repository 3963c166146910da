package dev.cordon.spring.handler;

import dev.cordon.BatchStatus;
import dev.cordon.Child;
import dev.cordon.Children;
import dev.cordon.GivenUp;
import dev.cordon.Run;
import dev.cordon.Signal;
import dev.cordon.Task;
import dev.cordon.TypeOf;
import dev.cordon.util.Printable;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.transaction.IllegalTransactionStateException;

/**
 * The {@link Run} that a bean receives. It applies {@code cordon.kinds.*} to children, and refuses what would be stored at
 * once while a Spring transaction that may roll back is open.
 */
record SpringRun(Run run, ConfiguredKinds kinds, HandlerTransactions transactions) implements Run {
    private static final String OUTSIDE =
            "Call it between transactions: remove @Transactional from the handler, and begin a transaction for each step that needs one.";

    @Override
    public <T, E extends Exception> T step(String name, TypeOf<T> type, Work<? extends T, E> work) throws E {
        requireNoTransaction(
                name,
                "To commit it with the transaction, call step on a Run.InTransaction: a parameter of the handler, or run.within(connection). Otherwise call it outside the transaction.");
        return run.step(name, type, work);
    }

    @Override
    public void sleep(String name, Duration duration) {
        requireNoTransaction(name, OUTSIDE);
        run.sleep(name, duration);
    }

    @Override
    public <T> Optional<Signal.Received<T>> awaitAny(
            String name, List<? extends Signal<? extends T>> signals, Duration timeout) {
        requireNoTransaction(name, OUTSIDE);
        return run.awaitAny(name, signals, timeout);
    }

    @Override
    public Children start(String name, List<? extends Task<?>> tasks) {
        requireNoTransaction(name, OUTSIDE);
        Children children = run.start(name, kinds.configure(tasks));
        return new Children() {
            @Override
            public List<Long> ids() {
                return children.ids();
            }

            @Override
            public List<Child> awaitAll() {
                requireNoTransaction(name, OUTSIDE);
                return children.awaitAll();
            }

            @Override
            public Optional<Child> awaitAny() {
                requireNoTransaction(name, OUTSIDE);
                return children.awaitAny();
            }
        };
    }

    @Override
    public long taskId() {
        return run.taskId();
    }

    @Override
    public String idempotencyKey() {
        return run.idempotencyKey();
    }

    @Override
    public String kind() {
        return run.kind();
    }

    @Override
    public String queue() {
        return run.queue();
    }

    @Override
    public int attempt() {
        return run.attempt();
    }

    @Override
    public int interruptions() {
        return run.interruptions();
    }

    @Override
    public void throwIfStopping() {
        run.throwIfStopping();
    }

    @Override
    public Optional<Instant> fireTime() {
        return run.fireTime();
    }

    @Override
    public Optional<BatchStatus> batch() {
        return run.batch();
    }

    @Override
    public void progress(long done, long total) {
        run.progress(done, total);
    }

    @Override
    public <C> Optional<C> lastCheckpoint(Class<C> type) {
        return run.lastCheckpoint(type);
    }

    @Override
    public void checkpoint(Object state) {
        run.checkpoint(state);
    }

    @Override
    public void count(String name, long amount) {
        run.count(name, amount);
    }

    @Override
    public Optional<GivenUp> givenUp() {
        return run.givenUp();
    }

    @Override
    public InTransaction within(Connection connection) {
        return run.within(connection);
    }

    private void requireNoTransaction(String step, String cure) {
        if (transactions.isInTransaction()) {
            throw new IllegalTransactionStateException(
                    "Step %s was reached in a Spring transaction, and would stay stored if that rolled back. %s"
                            .formatted(Printable.quoted(step), cure));
        }
    }
}
