package dev.cordon.it.race;

import dev.cordon.PermanentFailure;
import dev.cordon.Run;
import dev.cordon.Snooze;
import dev.cordon.StoreException;
import dev.cordon.WorkQueue;
import dev.cordon.it.race.RaceLedger.Commit;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** The callers and the handler of one round. */
final class Round {
    private static final int CALLERS = 4;
    private static final int TRANSACTIONS_EACH = 8;

    /** A deadlock and a serialization failure. The caller of a transaction has to expect both. */
    private static final Set<String> CONFLICTS = Set.of("40P01", "40001");

    final Mix mix;

    private final WorkQueue queue;
    private final DataSource pool;
    private final RaceLedger ledger;
    private final Random random;
    private final AtomicLong newestTask = new AtomicLong();
    private final Caller inHandlers;
    private final Queue<Exception> errors = new ConcurrentLinkedQueue<>();
    private volatile boolean stopping;

    Round(WorkQueue queue, DataSource pool, RaceLedger ledger, Random random) {
        this.queue = queue;
        this.pool = pool;
        this.ledger = ledger;
        this.random = random;
        this.mix = Mix.random(random);
        this.inHandlers = newCaller();
    }

    List<Callable<Void>> callers() {
        return Stream.generate(this::newCaller)
                .limit(CALLERS)
                .<Callable<Void>>map(caller -> () -> {
                    for (int i = 0; i < TRANSACTIONS_EACH; i++) {
                        pause(caller.millis(40));
                        transact(caller);
                    }
                    return null;
                })
                .toList();
    }

    /** From now on every run succeeds, and makes no calls. */
    void stop() {
        stopping = true;
    }

    /** What calls threw, other than the conflicts of a caller's transaction. */
    List<Exception> errors() {
        return List.copyOf(errors);
    }

    void handle(RacePayload payload, Run run) throws IOException, SQLException {
        long began = Span.now();
        inHandlers.saw(run.taskId());
        Ending ending = stopping ? Ending.RETURN : inHandlers.anyOf(mix.endings());
        if (!stopping) {
            pause(inHandlers.millis(50));
        }
        if (ending == Ending.COMPLETE || ending == Ending.ROLL_BACK) {
            completeInTransaction(began, payload, run, ending == Ending.COMPLETE);
            return;
        }
        ledger.add(new RaceLedger.Execution(Span.since(began), run.taskId(), payload, ending));
        switch (ending) {
            case FAIL -> throw new IOException("Not this time");
            case FAIL_FOR_GOOD -> throw new PermanentFailure("Never");
            case SNOOZE -> throw new Snooze(inHandlers.millis(10).minusMillis(3));
            default -> {}
        }
    }

    private void completeInTransaction(long began, RacePayload payload, Run run, boolean commit) throws SQLException {
        List<Call> calls = new ArrayList<>();
        boolean committed = false;
        long ended = 0;
        try (Connection connection = pool.getConnection()) {
            begin(connection, inHandlers);
            if (inHandlers.random().nextInt(3) == 0) {
                calls.addAll(inHandlers.call(queue.within(connection)));
            }
            run.within(connection).complete();
            pause(inHandlers.millis(10));
            ended = Span.now();
            committed = end(connection, commit);
        } catch (CancellationException stopped) {
            throw stopped;
        } catch (RuntimeException e) {
            recordUnlessConflict(e);
            throw e;
        } finally {
            ledger.add(began, committed ? Commit.BY_CALLER : Commit.ROLLED_BACK, calls);
            ledger.add(new RaceLedger.Execution(
                    committed ? new Span(began, ended) : Span.since(began),
                    run.taskId(),
                    payload,
                    committed ? Ending.COMPLETE : Ending.ROLL_BACK));
        }
    }

    private void transact(Caller caller) throws SQLException {
        long began = Span.now();
        if (caller.random().nextBoolean()) {
            try {
                ledger.add(began, Commit.BY_CORDON, caller.call(queue));
            } catch (RuntimeException e) {
                errors.add(e);
            }
            return;
        }
        List<Call> calls = new ArrayList<>();
        boolean committed = false;
        try (Connection connection = pool.getConnection()) {
            begin(connection, caller);
            for (int left = caller.anyOf(List.of(1, 1, 2)); left > 0; left--) {
                calls.addAll(caller.call(queue.within(connection)));
                pause(caller.millis(20));
            }
            committed = end(connection, caller.random().nextInt(4) > 0);
        } catch (RuntimeException e) {
            recordUnlessConflict(e);
        }
        ledger.add(began, committed ? Commit.BY_CALLER : Commit.ROLLED_BACK, calls);
    }

    private void recordUnlessConflict(RuntimeException e) {
        if (!(e instanceof StoreException
                && e.getCause() instanceof SQLException cause
                && CONFLICTS.contains(String.valueOf(cause.getSQLState())))) {
            errors.add(e);
        }
    }

    private Caller newCaller() {
        return new Caller(mix, new Random(random.nextLong()), newestTask);
    }

    private static void begin(Connection connection, Caller caller) throws SQLException {
        connection.setTransactionIsolation(
                caller.random().nextInt(5) == 0
                        ? Connection.TRANSACTION_REPEATABLE_READ
                        : Connection.TRANSACTION_READ_COMMITTED);
        connection.setAutoCommit(false);
    }

    private static boolean end(Connection connection, boolean commit) throws SQLException {
        if (commit) {
            connection.commit();
        } else {
            connection.rollback();
        }
        return commit;
    }

    /** Keeps a run or a transaction open, so that others meet it. No check depends on the time. */
    private static void pause(Duration time) {
        LockSupport.parkNanos(time.toNanos());
    }
}
