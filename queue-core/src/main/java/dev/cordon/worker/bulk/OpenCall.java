package dev.cordon.worker.bulk;

import dev.cordon.Limits;
import dev.cordon.spi.task.Claim;
import dev.cordon.worker.run.BulkCall;
import dev.cordon.worker.state.HandlerBinding;
import java.time.Duration;

/** Counts the tasks and bytes of a call that has not been submitted, and says whether more fit. */
final class OpenCall {
    private final BulkCall<?> call;
    private final HandlerBinding.InBulk<?> binding;
    private final String queue;
    private final long openedAt;
    private int mostTasks;
    private int tasks;
    private long bytes;

    OpenCall(BulkCall<?> call, HandlerBinding.InBulk<?> binding, String queue, long openedAt) {
        this.call = call;
        this.binding = binding;
        this.queue = queue;
        this.openedAt = openedAt;
        this.mostTasks = CallSizes.fullSize(binding);
    }

    BulkCall<?> call() {
        return call;
    }

    String queue() {
        return queue;
    }

    String kind() {
        return binding.kind().name();
    }

    /** @param largestCall the size of the largest call that the task may be in */
    boolean fits(Claim task, int largestCall) {
        return tasks < largestCall && task.payloadBytes() <= freeBytes();
    }

    void add(Claim task, int largestCall) {
        mostTasks = Math.min(mostTasks, largestCall);
        tasks++;
        bytes += task.payloadBytes();
    }

    int freePlaces() {
        return mostTasks - tasks;
    }

    long freeBytes() {
        return binding.bulk().maxBytes() - bytes;
    }

    /** It also counts as full if a task of its average size would not fit, since a claim gives its first task whatever the size. */
    boolean isFull() {
        return freePlaces() <= 0 || freeBytes() < Math.max(1, bytes / tasks);
    }

    /** Tasks from a call that failed have waited already. A rate counts a start at the claim, so a wait could exceed the rate. */
    long waitsUntil() {
        Limits limits = binding.kind().limits();
        boolean waits = mostTasks == CallSizes.fullSize(binding)
                && limits.rateLimit().isEmpty()
                && limits.rateLimitPerKey().isEmpty();
        return openedAt + (waits ? binding.bulk().maxWait() : Duration.ZERO).toNanos();
    }
}
