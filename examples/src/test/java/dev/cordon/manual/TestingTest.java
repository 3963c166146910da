package dev.cordon.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.cordon.Schedule;
import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.testkit.Crash;
import dev.cordon.testkit.Fork;
import dev.cordon.testkit.ForkResult;
import dev.cordon.testkit.QueueExtension;
import dev.cordon.testkit.Supervisor;
import dev.cordon.testkit.TaskAssert;
import dev.cordon.testkit.TestDatabase;
import dev.cordon.testkit.TestQueue;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;

/** For docs/testing.md. */
class TestingTest extends Snippets {
    @Nested
    @ExtendWith(QueueExtension.class)
    class CrawlerTest {
        @Test
        void aPageThatKillsTheWorkerIsQuarantined(TestQueue test) {
            long id = test.enqueue(FETCH.task(hugePage)).id();
            test.worker().handle(FETCH, (fetch, run) -> Crash.now()).start();

            test.advance(Duration.ofHours(1));

            test.assertThat(id).is(TaskState.QUARANTINED).hasInterruptions(3);
        }
    }

    @Test
    void scriptsAffectOnlyTheRunsThatTheyName() {
        List<Report> reports = new ArrayList<>();
        test.worker()
                .handle(FETCH, handler)
                .handle(REPORT, (payload, run) -> reports.add(payload))
                .start();

        test.runsOf(FETCH).take(Duration.ofSeconds(10)); // so that runs overlap
        test.runsOf(FETCH).matching(fetch -> fetch.url().endsWith("/huge")).crash();
        test.runsOf(REPORT).nth(1).crashAfterWork(); // is the handler safe to repeat?
        test.enqueue(REPORT.task(report));
        test.advance(Duration.ofMinutes(1));
        test.enqueueAll(List.of(FETCH.task(homePage), FETCH.task(hugePage)));
        test.advance(Duration.ofHours(1));

        assertThat(reports).hasSize(2);
        test.assertThat(FETCH, homePage).is(TaskState.SUCCEEDED);
        test.assertThat(FETCH, hugePage).is(TaskState.QUARANTINED);
    }

    @Test
    void theAssertionsHold() {
        test.worker().handle(REPORT, (payload, run) -> {}).start();
        test.runsOf(REPORT).nth(1).fail(new IOException("refused"));
        test.enqueue(FETCH.task(homePage).runAt(tomorrow));
        long id = test.enqueue(REPORT.task(report)).id();
        test.advance(Duration.ofMinutes(1));
        test.schedule("report", Schedule.every(Duration.ofDays(1)), REPORT.task(report));
        test.advance(Duration.ofMinutes(1));

        assertEquals(List.of(homePage), test.enqueued(FETCH)); // as a handler would decode them
        test.assertThat(FETCH, homePage).isInQueue("default").isDueAt(tomorrow);
        test.assertThat(id).is(TaskState.SUCCEEDED).hasAttempts(2).hasErrorContaining("refused");
        test.assertThat(id).hasHistory(TaskEvent.Type.FAILED); // exactly these events
        test.assertThatLastTick("report").is(TaskState.SUCCEEDED); // the newest task of a schedule
    }

    @Nested
    class OnPostgres {
        @RegisterExtension
        static QueueExtension queues = QueueExtension.onPostgres();

        @Test
        void aPageIsFetched(WorkQueue queue) throws InterruptedException {
            long id = queue.enqueue(FETCH.task(homePage)).id();
            queue.worker().handle(FETCH, handler).runUntilIdle();
            TaskAssert.assertThat(queue, id).is(TaskState.SUCCEEDED);
        }
    }

    void inAForkedJvm() throws InterruptedException {
        ForkResult result = Fork.of(FETCH.task(hugePage), (fetch, run) -> new Crawler().visit(fetch.url()))
                .heap("64m")
                .run();

        assertFalse(result.died(), result::toString);
    }

    void underASupervisor(TestDatabase database) {
        try (Supervisor worker = Supervisor.of(CrawlerMain.class)
                .heap("128m")
                .arguments(database.jdbcUrl())
                .start()) {
            worker.kill(); // or freeze(), thaw(), terminate(); exitCodes() and output() tell what happened
        }
    }

    static final class CrawlerMain {}
}
