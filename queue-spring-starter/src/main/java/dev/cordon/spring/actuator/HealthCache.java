package dev.cordon.spring.actuator;

import dev.cordon.WorkQueue;
import dev.cordon.spring.worker.WorkerLifecycleBean;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

/**
 * Keeps a slow overview from failing a probe, and frequent probes from loading the database. Concurrent probes share one
 * read, and get the previous result if that read is slow. After a slow read, the next one is delayed.
 */
public final class HealthCache {
    private static final Duration SLOW_READ = Duration.ofMillis(500);
    private static final Duration PAUSE_AFTER_SLOW_READ = Duration.ofSeconds(15);

    private final WorkQueue queue;
    private final ObjectProvider<WorkerLifecycleBean> worker;
    private final Executor threads = daemons();
    private @Nullable CompletableFuture<QueueHealth> reading;
    private volatile @Nullable QueueHealth last;
    private volatile long nextReadAt = System.nanoTime();

    public HealthCache(WorkQueue queue, ObjectProvider<WorkerLifecycleBean> worker) {
        this.queue = queue;
        this.worker = worker;
    }

    /** What this node's worker says needs no database, and so is never cached. */
    public QueueHealth current() {
        QueueHealth health = ofQueue();
        return Optional.ofNullable(worker.getIfUnique())
                .flatMap(WorkerLifecycleBean::restartReason)
                .map(health::withRestartReason)
                .orElse(health);
    }

    private QueueHealth ofQueue() {
        QueueHealth before = last;
        CompletableFuture<QueueHealth> answer = reading().copy();
        return before == null
                ? answer.join()
                : answer.completeOnTimeout(before, SLOW_READ.toMillis(), TimeUnit.MILLISECONDS)
                        .join();
    }

    private synchronized CompletableFuture<QueueHealth> reading() {
        if (reading == null || (reading.isDone() && System.nanoTime() - nextReadAt >= 0)) {
            reading = CompletableFuture.supplyAsync(this::read, threads);
        }
        return reading;
    }

    private QueueHealth read() {
        long began = System.nanoTime();
        QueueHealth health = QueueHealth.of(queue);
        long ended = System.nanoTime();
        boolean pauses = ended - began > SLOW_READ.toNanos() && !health.isDown();
        nextReadAt = pauses ? ended + PAUSE_AFTER_SLOW_READ.toNanos() : ended;
        last = health;
        return health;
    }

    private static Executor daemons() {
        SimpleAsyncTaskExecutor threads = new SimpleAsyncTaskExecutor("cordon-health-");
        threads.setDaemon(true);
        return threads;
    }
}
