package dev.cordon.it.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Retention;
import dev.cordon.TaskEvent;
import dev.cordon.contract.ManualWorker;
import dev.cordon.it.support.ManualWorkerTestBase;
import dev.cordon.retry.RetryPolicy;
import dev.cordon.spi.task.NewEvent;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SharedFramesTest extends ManualWorkerTestBase {
    private static final String TRACE = "Outer: %1$s\n    at a\n    at b\nCaused by: Inner: %1$s\n    at c";

    private final ManualWorker worker = join(1);

    @Test
    void failuresShareTheirFramesAndKeepTheirOwnMessages() {
        long first = fail(TRACE.formatted("order 17"));
        long second = fail(TRACE.formatted("order 18"));

        assertThat(trace(first)).isEqualTo(TRACE.formatted("order 17"));
        assertThat(trace(second)).isEqualTo(TRACE.formatted("order 18"));
        assertThat(sql.run("SELECT frames FROM cordon.stack_frames"))
                .singleElement()
                .asString()
                .doesNotContain("order");
    }

    @Test
    void anyTextIsReadBackExactly() {
        for (String text : List.of(
                "",
                "\n",
                "It broke",
                "    at first",
                "a\n\n    at b\n",
                "a\n    at \r\n   at c",
                "\"é\\{,}😀\n    at NULL")) {
            assertThat(trace(fail(text))).isEqualTo(text);
        }
    }

    @Test
    void framesAreDeletedAfterTheLastTaskThatUsesThem() {
        long first = fail(TRACE.formatted("order 17"));
        long second = fail(TRACE.formatted("order 18"));

        queue.tasks().withId(first).delete();
        assertThat(framesAfterUpkeep()).isOne();
        assertThat(trace(second)).isEqualTo(TRACE.formatted("order 18"));

        queue.tasks().withId(second).delete();
        assertThat(framesAfterUpkeep()).isZero();
        assertThat(sql.number("SELECT count(*) FROM cordon.event")).isZero();
    }

    @Test
    void framesThatAnOpenTransactionHasTakenAreKeptAndDelayNobody() throws SQLException {
        queue.tasks().withId(fail(TRACE.formatted("order 17"))).delete();
        Connection writer = transaction();
        sql.run(writer, "SELECT cordon.share_frames(frames) FROM cordon.stack_frames");

        assertThat(framesAfterUpkeep()).isOne();
        fail(TRACE.formatted("order 18"));
        assertThat(framesAfterUpkeep()).isOne();
    }

    @Test
    void aWriterDoesNotWaitForFramesThatAreBeingAddedOrDeleted() throws SQLException {
        queue.tasks().withId(fail(TRACE.formatted("order 17"))).delete();
        String frames = sql.value("SELECT frames FROM cordon.stack_frames");
        Connection other = transaction();
        sql.run(other, "SELECT cordon.delete_unused_frames(10)");
        sql.run(other, "SELECT cordon.share_frames('" + frames + "')");

        long task = fail(TRACE.formatted("order 18"));
        other.commit();

        assertThat(framesAfterUpkeep()).isOne();
        assertThat(trace(task)).isEqualTo(TRACE.formatted("order 18"));
    }

    @Test
    void noEventLosesItsFramesToConcurrentUpkeep() {
        ManualWorker cleaner = join(2);
        CompletableFuture<Void> failures = CompletableFuture.runAsync(() -> {
            for (int i = 0; i < 50; i++) {
                long task = fail(TRACE.formatted(i));
                assertThat(trace(task)).isEqualTo(TRACE.formatted(i));
                queue.tasks().withId(task).delete();
            }
        });
        for (int i = 0; i < 20_000 && !failures.isDone(); i++) {
            cleaner.session.upkeep().findExpiredHistory(Retention.defaults());
        }
        failures.join();
    }

    private long fail(String trace) {
        long task = worker.claim(TEXT, enqueue(TEXT.task("hi")));
        List<NewEvent> events = List.of(new NewEvent(TaskEvent.Type.FAILED, "It broke", trace));
        RetryPolicy policy = new RetryPolicy(TEXT, new Random(1));
        worker.session
                .runs()
                .finish(worker.id, List.of(worker.run(task)), stored -> policy.permanentFailure(stored, events));
        return task;
    }

    private String trace(long task) {
        return queue.history(task).get(0).stackTrace().orElseThrow();
    }

    private long framesAfterUpkeep() {
        worker.session.upkeep().findExpiredHistory(Retention.defaults());
        return sql.number("SELECT count(*) FROM cordon.stack_frames");
    }
}
