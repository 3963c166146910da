package dev.cordon.monitor;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cordon.QueueListener;
import dev.cordon.spi.Monitor;
import dev.cordon.util.DaemonThreads;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls a listener in order, on a daemon thread of its own that exists only while there are events. */
public final class ListenerThread implements Monitor {
    private static final Logger log = LoggerFactory.getLogger(ListenerThread.class);
    private static final int MAX_WAITING = 10_000;
    private static final int FLUSH_SECONDS = 2;

    private final QueueListener listener;
    private final AtomicLong dropped = new AtomicLong();
    private final Executor thread = new ThreadPoolExecutor(
            0,
            1,
            1,
            SECONDS,
            new LinkedBlockingQueue<>(MAX_WAITING),
            work -> DaemonThreads.create("cordon-listener", work),
            (event, full) -> drop());

    public ListenerThread(QueueListener listener) {
        this.listener = listener;
    }

    @Override
    public void onDeath(WorkerDeath death) {
        send(() -> listener.onDeath(death));
    }

    @Override
    public void onQuarantine(TaskTrouble task) {
        send(() -> listener.onQuarantine(task));
    }

    @Override
    public void onRestartNeeded(String reason) {
        send(() -> listener.onRestartNeeded(reason));
    }

    @Override
    public void onFinalFailure(TaskTrouble task) {
        send(() -> listener.onFinalFailure(task));
    }

    @Override
    public void flush() {
        CountDownLatch delivered = new CountDownLatch(1);
        thread.execute(delivered::countDown);
        try {
            if (!delivered.await(FLUSH_SECONDS, SECONDS)) {
                log.warn("A worker has stopped, and listener {} has not yet received all of its events.", name());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void send(Runnable event) {
        thread.execute(() -> {
            try {
                event.run();
            } catch (Throwable thrown) {
                log.warn("Listener {} failed.", name(), thrown);
            }
        });
    }

    private void drop() {
        long count = dropped.incrementAndGet();
        if (Long.bitCount(count) == 1) {
            log.warn("Listener {} is {} events behind, and has missed {} so far.", name(), MAX_WAITING, count);
        }
    }

    private String name() {
        return listener.getClass().getName();
    }
}
