package dev.cordon.spring;

import dev.cordon.WorkQueue;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

/**
 * Keeps a slow overview from failing a probe, and frequent probes from loading the database. Probes share one read, and
 * get the answer before it if it is slow. After a slow read there is none for a while.
 */
final class HealthWatch {
    private static final Duration PATIENCE = Duration.ofMillis(500);
    private static final Duration REST = Duration.ofSeconds(15);

    private final WorkQueue queue;
    private final Executor threads = daemons();
    private @Nullable CompletableFuture<QueueHealth> reading;
    private volatile @Nullable QueueHealth last;
    private volatile long nextReadAt = System.nanoTime();

    HealthWatch(WorkQueue queue) {
        this.queue = queue;
    }

    QueueHealth current() {
        QueueHealth before = last;
        CompletableFuture<QueueHealth> answer = reading().copy();
        return before == null
                ? answer.join()
                : answer.completeOnTimeout(before, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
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
        boolean rests = ended - began > PATIENCE.toNanos() && !health.isDown();
        nextReadAt = rests ? ended + REST.toNanos() : ended;
        last = health;
        return health;
    }

    private static Executor daemons() {
        SimpleAsyncTaskExecutor threads = new SimpleAsyncTaskExecutor("cordon-health-");
        threads.setDaemon(true);
        return threads;
    }
}
