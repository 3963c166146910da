package dev.cordon.it.fault.support;

import dev.cordon.Enqueued;
import dev.cordon.StoreException;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Keeps every slot busy with a seeded mix of tasks, and keeps a receipt for each enqueue that was acknowledged. */
public final class LoadGenerator implements AutoCloseable {
    private static final int BACKLOG = 30;
    private static final int BATCH = 12;

    private final WorkQueue queue;
    private final Random random;
    private final List<Receipt> receipts = new ArrayList<>();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final ScheduledFuture<?> toppingUp;
    private long serial;
    private boolean paused;
    private boolean atMostOnce;

    public record Receipt(long id, DrillPayload payload) {}

    LoadGenerator(WorkQueue queue, Random random) {
        this.queue = queue;
        this.random = random;
        this.toppingUp = thread.scheduleWithFixedDelay(this::topUp, 0, 200, TimeUnit.MILLISECONDS);
    }

    public synchronized long enqueue(DrillPayload.Act act, Duration delay) {
        return enqueue(new DrillPayload(++serial, act, 50), delay).id();
    }

    /** Enqueues a task whose run lasts until the file exists. */
    public synchronized Receipt enqueueUntil(DrillPayload.Act act, Path file) {
        return enqueue(new DrillPayload(++serial, act, 50, file.toString()), Duration.ZERO);
    }

    /** Returns the last serial number that was given out. */
    public synchronized long pause() {
        paused = true;
        return serial;
    }

    public synchronized void resume() {
        paused = false;
    }

    /** For drills in which no run may be cut off. */
    public synchronized void includeAtMostOnce() {
        atMostOnce = true;
    }

    public synchronized List<Receipt> receipts() {
        return List.copyOf(receipts);
    }

    private Receipt enqueue(DrillPayload payload, Duration delay) {
        Receipt receipt =
                new Receipt(queue.enqueue(payload.task().delayedBy(delay)).id(), payload);
        receipts.add(receipt);
        return receipt;
    }

    private synchronized void topUp() {
        try {
            if (!paused && queue.tasks().inState(TaskState.READY).count() < BACKLOG) {
                List<DrillPayload> payloads =
                        Stream.generate(this::next).limit(BATCH).toList();
                List<Enqueued> stored = queue.enqueueAll(
                        payloads.stream().map(DrillPayload::task).toList());
                for (int i = 0; i < BATCH; i++) {
                    receipts.add(new Receipt(stored.get(i).id(), payloads.get(i)));
                }
            }
        } catch (StoreException outage) {
            // These tasks may exist or not, and nothing was promised.
        }
    }

    private DrillPayload next() {
        int draw = random.nextInt(200);
        int millis = random.nextInt(10) == 0 ? random.nextInt(1000, 3000) : random.nextInt(20, 600);
        serial++;
        if (draw == 0) {
            return new DrillPayload(serial, DrillPayload.Act.FAIL_ALWAYS, 20);
        } else if (draw < 20) {
            return new DrillPayload(serial, DrillPayload.Act.FAIL_ONCE, millis);
        } else if (draw < 70) {
            return new DrillPayload(serial, DrillPayload.Act.RETURN, 0);
        } else if (draw < 110 && atMostOnce) {
            return new DrillPayload(serial, DrillPayload.Act.RETURN_ONCE, millis);
        }
        return new DrillPayload(serial, draw < 120 ? DrillPayload.Act.RETURN : DrillPayload.Act.COMMIT, millis);
    }

    /** Stops enqueueing, and throws whatever stopped it sooner. */
    void stop() throws ExecutionException, InterruptedException {
        if (!toppingUp.cancel(false)) {
            toppingUp.get();
        }
        thread.submit(() -> {}).get();
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
