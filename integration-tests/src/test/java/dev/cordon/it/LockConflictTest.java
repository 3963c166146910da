package dev.cordon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Enqueued;
import dev.cordon.Task;
import dev.cordon.UniqueKey;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** A caller's open transaction meets a worker, or a call that Cordon commits. */
class LockConflictTest extends OnPostgres {
    private final Connection open = transaction();

    LockConflictTest() throws SQLException {}

    @Test
    void anEnqueueThatLosesADeadlockIsTriedAgain() throws Exception {
        Connection delaying = transaction();
        queue.within(delaying).enqueue(keyed("b"));
        queue.within(open).enqueue(keyed("c"));
        sql.run(open, "SET LOCAL deadlock_timeout = '1h'");
        Future<List<Enqueued>> own =
                blockedBy(delaying, () -> queue.enqueueAll(List.of(keyed("a"), keyed("b"), keyed("c"))));
        Future<Enqueued> callers = blocked(open, () -> queue.within(open).enqueue(keyed("a")));

        delaying.commit();
        callers.get();
        open.commit();

        assertThat(own.get()).extracting(Enqueued::outcome).containsOnly(Enqueued.Outcome.REPLACED);
    }

    private <T> Future<T> blockedBy(Connection holder, Callable<T> call) throws SQLException {
        return start(call, backendOf(holder) + " = ANY (pg_blocking_pids(pid))");
    }

    private <T> Future<T> blocked(Connection waiter, Callable<T> call) throws SQLException {
        return start(call, "wait_event_type = 'Lock' AND pid = " + backendOf(waiter));
    }

    private <T> Future<T> start(Callable<T> call, String untilSession) {
        FutureTask<T> result = new FutureTask<>(call);
        new Thread(result).start();
        waitUntil(() -> sql.number("SELECT count(*) FROM pg_stat_activity WHERE " + untilSession) > 0);
        return result;
    }

    private String backendOf(Connection connection) throws SQLException {
        return sql.run(connection, "SELECT pg_backend_pid()").get(0);
    }

    private static Task<String> keyed(String key) {
        return TEXT.task("hi").uniqueBy(UniqueKey.of(key).replacing());
    }
}
