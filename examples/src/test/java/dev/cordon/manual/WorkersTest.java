package dev.cordon.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.TaskState;
import dev.cordon.WorkReport;
import dev.cordon.Worker;
import org.junit.jupiter.api.Test;

/** For docs/workers.md. */
class WorkersTest extends Snippets {
    @Test
    void aWorkerServesTheQueueOfItsKindAndTheOneThatItNames() {
        queue.enqueue(FETCH.task(homePage));
        queue.enqueue(FETCH.task(homePage).queue("bulk"));
        long elsewhere = queue.enqueue(FETCH.task(homePage).queue("other")).id();

        Worker worker = queue.worker()
                .concurrency(8) // 8 at once in the queue of each handled kind
                .queue("bulk", 2) // and 2 at once in this queue
                .handle(FETCH, (fetch, run) -> crawler.visit(fetch.url()))
                .start();
        test.runDue();
        worker.close();

        assertThat(crawler.visited).hasSize(2);
        test.assertThat(elsewhere).is(TaskState.READY);
    }

    @SuppressWarnings("SystemExitOutsideMain")
    void batchJob() throws InterruptedException {
        WorkReport report = queue.worker().handle(FETCH, handler).runUntilIdle();
        System.exit(report.exitCode());
    }
}
