package dev.cordon.it.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.cordon.Handler;
import dev.cordon.it.support.PostgresTestBase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** A run's writes while a transaction in which it has already written is open. */
class OwnTransactionTest extends PostgresTestBase {
    private final Connection connection = transaction();

    OwnTransactionTest() throws SQLException {}

    @Test
    void aWriteThatWouldWaitForTheThreadsOwnTransactionIsRefused() throws Exception {
        Connection second = transaction();
        inHandler((text, run) -> {
            run.within(connection).checkpoint(1);
            assertRefused(() -> run.checkpoint(2));
            assertRefused(() -> run.within(second).checkpoint(2));
            second.rollback();
            run.within(connection).checkpoint(3);
            connection.commit();
            assertThat(run.lastCheckpoint(Integer.class)).contains(3);

            run.within(connection).complete();
            assertRefused(() -> run.checkpoint(4));
            assertRefused(() -> run.within(second).complete());
            second.rollback();
            connection.commit();
        });
    }

    @Test
    void aCheckpointIsStoredOnceTheEarlierOneIsCommittedOrRolledBack() throws Exception {
        inHandler((text, run) -> {
            run.within(connection).checkpoint(1);
            connection.commit();
            run.checkpoint(2);

            Savepoint savepoint = connection.setSavepoint();
            run.within(connection).checkpoint(3);
            connection.rollback(savepoint);
            run.checkpoint(4);
            assertThat(run.lastCheckpoint(Integer.class)).contains(4);
            connection.rollback();
        });
    }

    @Test
    void anotherThreadOfTheRunWaitsForTheTransaction() throws Exception {
        inHandler((text, run) -> {
            run.within(connection).checkpoint(1);
            CompletableFuture<Void> other = CompletableFuture.runAsync(() -> run.checkpoint(2));
            waitUntil(() -> sql.number("""
                    SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE '%cordon%.checkpoint%'
                    """) == 1);
            connection.commit();
            other.get();
            assertThat(run.lastCheckpoint(Integer.class)).contains(2);
        });
    }

    private static void assertRefused(ThrowingCallable write) {
        assertThatIllegalStateException()
                .isThrownBy(write)
                .withMessageContainingAll("in a transaction that is still open", "run.within(connection)");
    }

    /** Runs one task, and throws what its handler threw. */
    private void inHandler(Handler<String> handler) throws Exception {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        enqueue(TEXT.task("hi"));
        worker().handle(TEXT, (text, run) -> {
                    try {
                        handler.handle(text, run);
                        done.complete(true);
                    } catch (Exception | AssertionError e) {
                        connection.rollback();
                        done.completeExceptionally(e);
                    }
                })
                .start();
        done.get(1, TimeUnit.MINUTES);
    }
}
