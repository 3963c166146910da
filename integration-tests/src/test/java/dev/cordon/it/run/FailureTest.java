package dev.cordon.it.run;

import static dev.cordon.TaskState.DELAYED;
import static dev.cordon.TaskState.FAILED;
import static dev.cordon.TaskState.QUARANTINED;
import static dev.cordon.TaskState.RUNNING;
import static dev.cordon.TaskState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Backoff;
import dev.cordon.Handler;
import dev.cordon.PermanentFailure;
import dev.cordon.PoisonPolicy;
import dev.cordon.SizeCap;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.TaskStatus;
import dev.cordon.it.support.PostgresTestBase;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class FailureTest extends PostgresTestBase {
    private static final TaskKind<String> ONCE =
            TEXT.poison(PoisonPolicy.defaults().quarantineAfterFailures(1));
    private static final TaskKind<String> HASTY =
            TEXT.timeout(Duration.ofMillis(200)).backoff(Backoff.fixed(Duration.ofHours(1)));

    @Test
    void aTaskIsRetriedUntilItSucceeds() throws InterruptedException {
        List<Integer> attempts = new CopyOnWriteArrayList<>();

        TaskStatus task = runOne(TEXT, (text, run) -> {
            attempts.add(run.attempt());
            if (run.attempt() < 3) {
                throw new IOException("try " + run.attempt());
            }
        });

        assertThat(attempts).containsExactly(1, 2, 3);
        assertThat(task.state()).isEqualTo(SUCCEEDED);
        assertThat(task.attempts()).isEqualTo(3);
        assertThat(task.lastError()).hasValue("java.io.IOException: try 2");
    }

    @Test
    void tenFailuresMeanSixHoursOfQuarantine() throws InterruptedException {
        TaskStatus task = runOne(TEXT, (text, run) -> {
            throw new StackOverflowError();
        });

        assertThat(task.state()).isEqualTo(QUARANTINED);
        assertThat(task.attempts()).isEqualTo(10);
        assertThat(task.interruptions()).isZero();
        assertThat(Duration.between(queue.history(task.id()).get(10).at(), task.runAt()))
                .isEqualTo(Duration.ofHours(6));
        assertThat(queue.deaths()).isEmpty();
    }

    @Test
    void aPermanentFailureEndsTheTaskAtOnceEvenWhenWrapped() throws InterruptedException {
        TaskStatus task = runOne(TEXT, (text, run) -> {
            throw new CompletionException(new PermanentFailure("no such user"));
        });

        assertThat(task.state()).isEqualTo(FAILED);
        assertThat(task.attempts()).isEqualTo(1);
    }

    @Test
    void contentOverASizeCapFailsForGood() throws InterruptedException {
        TaskStatus task = runOne(
                TEXT,
                (text, run) -> SizeCap.of(10).stream(new ByteArrayInputStream(new byte[11]))
                        .readAllBytes());

        assertThat(task.state()).isEqualTo(FAILED);
    }

    @Test
    void aMessageThatNoDatabaseCouldStoreIsRecordedEscapedAndBounded() throws InterruptedException {
        TaskStatus task = runOne(ONCE, (text, run) -> {
            throw new IllegalStateException("nul\0 half\uD83D esc\u001B[2J\n" + "x".repeat(5_000_000));
        });

        assertThat(task.lastError().orElseThrow())
                .contains("nul\\u0000 half\\uD83D esc\\u001B[2J\\nxxx")
                .hasSizeLessThan(1200);
    }

    @Test
    void anExceptionThatCannotEvenBeReadIsRecorded() throws InterruptedException {
        class Unreadable extends RuntimeException {
            @Override
            public String getMessage() {
                throw new UnsupportedOperationException();
            }
        }

        TaskStatus task = runOne(ONCE, (text, run) -> {
            throw new Unreadable();
        });

        assertThat(task.lastError()).hasValue(Unreadable.class.getName());
    }

    @Test
    void aPayloadThatNoLongerDecodesFailsAloneAndRunsAfterTheFix() throws InterruptedException {
        TaskKind<Integer> deployed = TaskKind.of("text", Integer.class).poison(ONCE.poison());
        long old = enqueue(TEXT.task("nul\0 and half\uD83D"));
        long fresh = enqueue(deployed.task(7));
        worker().handle(deployed, (number, run) -> {}).runUntilIdle();

        assertThat(status(fresh).state()).isEqualTo(SUCCEEDED);
        assertThat(status(old).lastError().orElseThrow()).startsWith("The payload did not decode");

        List<String> seen = new CopyOnWriteArrayList<>();
        queue.tasks().withId(old).release();
        worker().handle(TEXT, (text, run) -> seen.add(text)).runUntilIdle();
        assertThat(seen).containsExactly("nul\0 and half\uD83D");
    }

    @Test
    void aRunThatAnswersItsTimeoutByReturningIsNoSuccess() {
        // Long enough for the handler to get to where its stack is taken, on a busy machine too.
        TaskKind<String> kind = HASTY.timeout(Duration.ofMillis(1500));
        long id = enqueue(kind.task("hi"));
        worker().handle(kind, (text, run) -> {
                    try {
                        proceed.await();
                    } catch (InterruptedException e) {
                        Thread.currentThread().interrupt();
                    }
                })
                .start();

        assertThat(awaitState(id, DELAYED).attempts()).isEqualTo(1);
        assertThat(queue.history(id)).singleElement().satisfies(event -> {
            assertThat(event.message()).isEqualTo("Timed out after 1.5 s.");
            assertThat(event.stackTrace().orElseThrow()).contains("CountDownLatch.await");
        });
    }

    @Test
    void workThatNeverBlocksLearnsOfItsTimeoutByAsking() {
        long id = enqueue(HASTY.task("hi"));
        worker().handle(HASTY, (text, run) -> {
                    while (proceed.getCount() > 0) {
                        run.throwIfStopping();
                    }
                })
                .start();

        awaitState(id, DELAYED);
        assertThat(history(id)).containsExactly(TaskEvent.Type.TIMED_OUT);
    }

    @Test
    void aStuckRunIsRecordedAndCountedAndKeepsItsTaskAndSlot() {
        Semaphore stuck = new Semaphore(0);
        long id = enqueue(HASTY.task("stuck"));
        TaskKind<String> unhurried = TaskKind.of("unhurried", String.class);
        long next = enqueue(unhurried.task("next"));
        worker().concurrency(1)
                .handle(HASTY, (text, run) -> stuck.acquireUninterruptibly())
                .handle(unhurried, (text, run) -> {})
                .start();

        waitUntil(() -> queue.workers().get(0).stuckRuns() == 1 && !history(id).isEmpty());
        assertThat(status(id).state()).isEqualTo(RUNNING);
        assertThat(status(next).attempts()).isZero();

        stuck.release();
        awaitState(next, SUCCEEDED);
        assertThat(status(id).attempts()).isEqualTo(1);
        assertThat(history(id)).containsExactly(TaskEvent.Type.TIMED_OUT);
    }

    private TaskStatus runOne(TaskKind<String> kind, Handler<String> handler) throws InterruptedException {
        long id = enqueue(kind.task("hi"));
        worker().handle(kind, handler).runUntilIdle();
        return status(id);
    }
}
