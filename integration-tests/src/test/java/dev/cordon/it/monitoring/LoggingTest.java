package dev.cordon.it.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Batch;
import dev.cordon.BatchStatus;
import dev.cordon.PermanentFailure;
import dev.cordon.TaskKind;
import dev.cordon.Worker;
import dev.cordon.it.support.LogCapture;
import dev.cordon.it.support.PostgresTestBase;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class LoggingTest extends PostgresTestBase {
    private final LogCapture log = closing(new LogCapture());

    @Test
    void aFailureSaysWhatComesNext() throws InterruptedException {
        long id = enqueue(TEXT.task("hi"));

        worker().handle(TEXT, (text, run) -> {
                    throw run.attempt() == 1 ? new IllegalStateException("Flaky") : new PermanentFailure("Gone");
                })
                .runUntilIdle();

        assertThat(log.text())
                .contains(
                        "Task %s of \"text\" failed in attempt 1, and is due again in 10 ms. java.lang.IllegalStateException: Flaky"
                                .formatted(id),
                        "Task %s of \"text\" has failed for good. dev.cordon.PermanentFailure: Gone".formatted(id));
    }

    @Test
    void aStormOfOneFailureIsLoggedInSummaryAndHidesNoOther() throws InterruptedException {
        enqueue(300, TEXT.task("common"));
        enqueue(TEXT.task("rare"));

        worker().handle(TEXT, (text, run) -> {
                    if (text.equals("rare")) {
                        throw new PermanentFailure("Rare");
                    }
                    throw new PermanentFailure("No such customer: " + run.taskId());
                })
                .runUntilIdle();

        assertThat(log.text().lines().filter(line -> line.contains("has failed for good")))
                .hasSize(11);
        assertThat(log.text())
                .containsOnlyOnce("290 more runs of \"text\" failed like those logged before")
                .contains("PermanentFailure: Rare");
    }

    @Test
    void aTaskThatOutlastsADrainIsNamedOnce() {
        long id = enqueue(TEXT.task("hi"));
        CountDownLatch started = new CountDownLatch(1);
        Worker worker = worker().drainTimeout(Duration.ofMillis(50))
                .handle(TEXT, (text, run) -> {
                    started.countDown();
                    proceed.await();
                })
                .start();
        waitUntil(() -> started.getCount() == 0);

        worker.close();

        waitUntil(() -> log.text().contains("outlasted"));
        assertThat(log.text())
                .containsOnlyOnce("Task %s of \"text\" is told to stop, since it has outlasted the drain of 50 ms."
                        .formatted(id));
    }

    @Test
    void aBatchJobWarnsOfTheDueWorkThatItLeavesToNobody() throws InterruptedException {
        enqueue(TEXT.task("done"));
        enqueue(TEXT.task("left").queue("bulk"));

        worker().handle(TEXT, (text, run) -> {}).runUntilIdle();

        assertThat(log.text())
                .containsOnlyOnce("which no live worker handles")
                .contains("leaves tasks of \"text\" in queue \"bulk\"");
    }

    @Test
    void aJobSaysThatItsBatchWaitsForAKindThatNobodyHandles() {
        enqueue(TaskKind.of("unrelated", String.class).task("hi"));
        queue.enqueueBatch(
                Batch.named("import"),
                List.of(TaskKind.of("misspelt", String.class).task("hi")));
        FutureTask<BatchStatus> job =
                new FutureTask<>(() -> worker().handle(TEXT, (text, run) -> {}).runUntilEnded("import"));
        new Thread(job).start();

        waitUntil(() -> !queue.workers().isEmpty());
        queue.batches().cancel("import");

        assertThat(job).succeedsWithin(Duration.ofSeconds(40));
        assertThat(log.text())
                .contains("Batch \"import\" waits for tasks of \"misspelt\"")
                .doesNotContain("unrelated");
    }
}
