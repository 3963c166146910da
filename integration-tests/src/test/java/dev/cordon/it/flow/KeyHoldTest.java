package dev.cordon.it.flow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Handler;
import dev.cordon.Snooze;
import dev.cordon.TaskState;
import dev.cordon.WorkReport;
import dev.cordon.it.support.PostgresTestBase;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Snoozes of a whole flow key, on real workers. */
class KeyHoldTest extends PostgresTestBase {
    @Test
    void prefetchedTasksOfAHeldKeyAreHandedBackAndOtherKeysGoOn() {
        int tasks = 3000;
        AtomicInteger started = new AtomicInteger();
        AtomicBoolean snoozed = new AtomicBoolean();
        AtomicInteger startedWhileHeld = new AtomicInteger();
        Handler<String> handler = (key, run) -> {
            if (key.equals("b")) {
                return;
            }
            startedWhileHeld.addAndGet(snoozed.get() ? 1 : 0);
            if (started.incrementAndGet() % 100 == 0 && runningAfter(run.taskId()) > 0) {
                snoozed.set(true);
                throw Snooze.wholeKey(Duration.ofHours(1));
            }
        };
        enqueue(tasks, TEXT.task("a").flowKey("a"));
        closing(worker().concurrency(1).handle(TEXT, handler).start());
        waitUntil(() -> !queue.overview().heldKeys().isEmpty() && count(TaskState.RUNNING) == 0);

        closing(worker().handle(TEXT, handler).start());
        awaitState(enqueue(TEXT.task("b").flowKey("b")), TaskState.SUCCEEDED);
        awaitHeartbeats(3);

        assertThat(startedWhileHeld).hasValue(0);
        assertThat(count(TaskState.READY)).isEqualTo(tasks - started.get());
        assertThat(sql.number("SELECT count(*) FROM cordon.waiting WHERE lane = 'ahead' AND attempts = 0"))
                .isPositive();
    }

    @Test
    void aWorkerGoesOnWhenTheHoldEndsAndNotBefore() throws InterruptedException {
        List<Long> ids = enqueue(5, TEXT.task("a").flowKey("a"));
        AtomicInteger runs = new AtomicInteger();

        WorkReport report = worker().concurrency(1)
                .handle(TEXT, (key, run) -> {
                    if (runs.incrementAndGet() == 1) {
                        throw Snooze.wholeKey(Duration.ofSeconds(1));
                    }
                })
                .runUntilIdle();

        assertThat(report.succeeded()).isEqualTo(5);
        assertThat(ids).allSatisfy(id -> assertThat(status(id).attempts()).isOne());
        assertThat(sql.number("SELECT count(*) FROM cordon.ended, cordon.key_hold WHERE ended_at >= until"))
                .isEqualTo(5);
    }

    /** With one slot, these are prefetched. */
    private long runningAfter(long task) {
        return sql.number("SELECT count(*) FROM cordon.running WHERE task_id > " + task);
    }
}
