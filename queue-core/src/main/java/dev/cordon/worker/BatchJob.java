package dev.cordon.worker;

import dev.cordon.BatchStatus;
import dev.cordon.StoreException;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.WorkReport;
import dev.cordon.Workload;
import dev.cordon.spi.claim.Scope;
import dev.cordon.util.Printable;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a worker that ends by itself, and warns of due work that neither it nor any other worker will do. */
record BatchJob(WorkQueue queue, WorkerDriver driver, WorkerDefinition worker, Scope scope) {
    private static final Logger log = LoggerFactory.getLogger(BatchJob.class);
    private static final int MAX_WARNINGS = 10;

    WorkReport runUntilIdle() throws InterruptedException {
        WorkReport report = driver.runUntilIdle(worker);
        if (!report.stoppedEarly()) {
            warnOfUnhandled("The job ends and leaves", work -> true);
        }
        return report;
    }

    BatchStatus runUntilEnded(String batch) throws InterruptedException {
        find(batch);
        warnOfUnhandled(
                "Batch %s waits for".formatted(Printable.quoted(batch)),
                work -> !queue.tasks()
                        .inBatch(batch)
                        .ofKind(work.kind())
                        .inQueue(work.queue())
                        .inState(TaskState.READY)
                        .list(1)
                        .isEmpty());
        driver.runUntilIdle(worker);
        return find(batch);
    }

    BatchStatus runUntilEnded(String batch, Consumer<? super BatchStatus> progress) throws InterruptedException {
        progress.accept(find(batch));
        WorkerDefinition reporting =
                worker.whileWaiting(() -> findUnlessDown(batch).ifPresent(progress));
        BatchStatus last = new BatchJob(queue, driver, reporting, scope).runUntilEnded(batch);
        progress.accept(last);
        return last;
    }

    /** The worker goes on through an outage, and logs it. */
    private Optional<BatchStatus> findUnlessDown(String batch) {
        try {
            return queue.batches().find(batch);
        } catch (StoreException e) {
            return Optional.empty();
        }
    }

    private BatchStatus find(String batch) {
        return queue.batches()
                .find(batch)
                .orElseThrow(() -> new IllegalArgumentException(
                        "There is no batch %s. Create it with enqueueBatch first, and have it retained for longer than the worker takes to stop."
                                .formatted(Printable.quoted(batch))));
    }

    private void warnOfUnhandled(String prefix, Predicate<Workload> isRelevant) {
        try {
            queue.overview().workloads().stream()
                    .filter(work -> work.ready().tasks() > 0 && work.workers() == 0)
                    .filter(work -> !scope.kinds().contains(work.kind())
                            || !scope.queues().contains(work.queue()))
                    .filter(isRelevant)
                    .limit(MAX_WARNINGS)
                    .forEach(work -> log.warn(
                            "{} tasks of \"{}\" in queue \"{}\", which no live worker handles. This one serves queues {} and handles kinds {}.",
                            prefix,
                            work.kind(),
                            work.queue(),
                            scope.queues(),
                            scope.kinds()));
        } catch (StoreException e) {
            log.warn("Could not search for tasks that no worker handles. {}", e.getMessage());
        }
    }
}
