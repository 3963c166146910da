package dev.cordon.it.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cordon.Handler;
import dev.cordon.PermanentFailure;
import dev.cordon.TaskState;
import dev.cordon.it.support.PostgresTestBase;
import java.sql.Connection;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A server that has lost its last commits, as in an asynchronous failover, gives the ids of running tasks to new ones. */
class ReusedIdTest extends PostgresTestBase {
    private final CountDownLatch oldRunMayEnd = new CountDownLatch(1);
    private final Map<String, String> keys = new ConcurrentHashMap<>();

    @Test
    void aRunFromBeforeTheLossCannotCompleteTheTaskThatHasItsIdNow() throws Exception {
        Connection connection = transaction();
        CompletableFuture<Throwable> refusal = new CompletableFuture<>();
        long id = startOldAndNewRun((text, run) -> refusal.complete(catchThrowable(() -> {
            run.within(connection).complete();
            connection.commit();
        })));

        oldRunMayEnd.countDown();

        assertThat(refusal.get()).isInstanceOf(CancellationException.class);
        connection.rollback();
        assertOnlyTheNewRunEnds(id);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theOutcomeOfARunFromBeforeTheLossIsNotRecordedForTheNewTask(boolean fails) {
        long id = startOldAndNewRun((text, run) -> {
            if (fails) {
                throw new PermanentFailure("The old run failed");
            }
        });

        oldRunMayEnd.countDown();

        assertOnlyTheNewRunEnds(id);
    }

    @Test
    void tasksWithTheSameIdHaveDifferentIdempotencyKeys() {
        startOldAndNewRun((text, run) -> {});
        oldRunMayEnd.countDown();

        assertThat(UUID.fromString(keys.get("new"))).isNotEqualTo(UUID.fromString(keys.get("old")));
    }

    private long startOldAndNewRun(Handler<String> endOfOldRun) {
        long id = enqueue(TEXT.task("old"));
        worker().concurrency(2)
                .handle(TEXT, (text, run) -> {
                    keys.put(text, run.idempotencyKey());
                    if (text.equals("old")) {
                        oldRunMayEnd.await();
                        endOfOldRun.handle(text, run);
                    } else if (text.equals("new")) {
                        proceed.await();
                    }
                })
                .start();
        waitUntil(() -> keys.containsKey("old"));
        sql.run("DELETE FROM cordon.running; DELETE FROM cordon.task; ALTER SEQUENCE cordon.task_id RESTART");
        assertThat(enqueue(TEXT.task("new"))).isEqualTo(id);
        waitUntil(() -> keys.containsKey("new"));
        return id;
    }

    private void assertOnlyTheNewRunEnds(long id) {
        // It needs the old run's slot, which is free only once that run has been recorded.
        awaitState(enqueue(TEXT.task("next")), TaskState.SUCCEEDED);
        assertThat(status(id).state()).isEqualTo(TaskState.RUNNING);
        proceed.countDown();
        awaitState(id, TaskState.SUCCEEDED);
        assertThat(history(id)).isEmpty();
    }
}
