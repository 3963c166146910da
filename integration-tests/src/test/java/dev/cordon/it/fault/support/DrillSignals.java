package dev.cordon.it.fault.support;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jdbi.v3.core.Handle;

/** Sends signals at seeded moments and in seeded ways, one at a time, and remembers those that were committed. */
public final class DrillSignals implements AutoCloseable {
    private static final int LONGEST_DELAY_MILLIS = 4000;

    private final DrillEnvironment env;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final List<Future<?>> planned = new ArrayList<>();
    private final Map<Long, List<Integer>> committed = new HashMap<>();

    private enum Way {
        JAVA,
        SQL,
        JAVA_IN_TRANSACTION,
        SQL_IN_TRANSACTION,
        /** Such a transaction cannot wake the task itself. */
        SQL_IN_REPEATABLE_READ,
        ROLLED_BACK
    }

    public DrillSignals(DrillEnvironment env) {
        this.env = env;
    }

    /** Plans this many signals for a task, and one more that is rolled back. */
    public void plan(long task, int signals) {
        List<Way> committing = List.copyOf(EnumSet.complementOf(EnumSet.of(Way.ROLLED_BACK)));
        for (int i = 0; i <= signals; i++) {
            Way way = i == signals ? Way.ROLLED_BACK : env.anyOf(committing);
            int value = planned.size();
            planned.add(thread.schedule(
                    () -> send(task, value, way), env.random.nextInt(LONGEST_DELAY_MILLIS), TimeUnit.MILLISECONDS));
        }
    }

    /** Waits until all are sent, and returns the committed values of each task in order. */
    public Map<Long, List<Integer>> finish() throws ExecutionException, InterruptedException {
        for (Future<?> signal : planned) {
            signal.get();
        }
        return committed;
    }

    private void send(long task, int value, Way way) {
        env.ledger().jdbi().useHandle(handle -> {
            switch (way) {
                case JAVA -> env.queue().signal(task, StepHandlers.SIGNAL, value);
                case SQL -> sendBySql(handle, task, value);
                case JAVA_IN_TRANSACTION, ROLLED_BACK -> {
                    env.queue().within(handle.begin().getConnection()).signal(task, StepHandlers.SIGNAL, value);
                    end(handle, way);
                }
                case SQL_IN_TRANSACTION, SQL_IN_REPEATABLE_READ -> {
                    handle.begin();
                    if (way == Way.SQL_IN_REPEATABLE_READ) {
                        handle.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
                    }
                    sendBySql(handle, task, value);
                    end(handle, way);
                }
            }
        });
        if (way != Way.ROLLED_BACK) {
            committed.computeIfAbsent(task, unused -> new ArrayList<>()).add(value);
        }
    }

    private static void sendBySql(Handle handle, long task, int value) {
        handle.execute("SELECT cordon.signal(?, ?, ?::text)", task, StepHandlers.SIGNAL.name(), value);
    }

    /** It stays open for a moment, in which the task may begin to wait. */
    private static void end(Handle transaction, Way way) {
        transaction.execute("SELECT pg_sleep(0.02)");
        if (way == Way.ROLLED_BACK) {
            transaction.rollback();
        } else {
            transaction.commit();
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
