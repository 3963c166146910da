package dev.cordon.worker.bulk;

import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.claim.LoadedTask;
import dev.cordon.spi.task.Claim;
import dev.cordon.util.Durations;
import dev.cordon.worker.loop.Step;
import dev.cordon.worker.process.MonotonicClock;
import dev.cordon.worker.run.Execution;
import dev.cordon.worker.run.RunFactory;
import dev.cordon.worker.run.RunOutcome;
import dev.cordon.worker.run.Runner;
import dev.cordon.worker.run.Slots;
import dev.cordon.worker.state.HandlerBinding;
import dev.cordon.worker.state.Identity;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Groups the claimed tasks of bulk handlers into calls, and submits each when it is full or has waited long enough.
 *
 * <p>An ordinary claim takes such tasks like any others, one for each free slot, so priorities and turns decide which
 * kind gets a slot. They join the open call of their queue and kind. A claim of that kind alone then fills the call.
 * Only the work loop uses this class.
 */
public final class CallAssembler {
    private final RunFactory runFactory;
    private final Slots slots;
    private final Map<String, Runner> runners;
    private final MonotonicClock clock;
    private final CallSizes sizes;
    private final boolean anyBulkHandler;
    private final Map<Key, OpenCall> open = new LinkedHashMap<>();

    /** Why a task was claimed. */
    public enum Purpose {
        FREE_SLOT,
        /** It has no slot unless it fits the open call. */
        OPEN_CALL,
        ISOLATION
    }

    private record Key(String queue, String kind) {}

    public CallAssembler(RunFactory runFactory, Slots slots, Map<String, Runner> runners) {
        this.runFactory = runFactory;
        this.slots = slots;
        this.runners = runners;
        this.clock = runFactory.clock();
        this.sizes = new CallSizes(runFactory.settings(), runFactory.breakers(), clock);
        this.anyBulkHandler = runFactory.settings().bindings().keySet().stream().anyMatch(this::takesInBulk);
    }

    public boolean hasBulkHandler() {
        return anyBulkHandler;
    }

    public boolean takesInBulk(String kind) {
        return runFactory.settings().binding(kind) instanceof HandlerBinding.InBulk;
    }

    public boolean hasOpenCall() {
        return !open.isEmpty();
    }

    /** Creates the run of a task, in the open call or in a new one. */
    public Execution add(
            Identity owner, Claim task, LoadedTask loaded, HandlerBinding.InBulk<?> binding, Purpose purpose) {
        int largestCall = purpose == Purpose.ISOLATION ? 1 : sizes.largestFor(task);
        Key key = new Key(task.queue(), binding.kind().name());
        OpenCall current = open.get(key);
        boolean fits = current != null && current.fits(task, largestCall);
        boolean noSlot = !fits && purpose == Purpose.OPEN_CALL && slots.freeSlots(task.queue()) <= 0;
        // A call that stayed open after a task was handed back would claim that task again.
        if (current != null && !fits && (largestCall > 1 || noSlot)) {
            submit(current);
        }
        OpenCall call = current != null && fits
                ? current
                : new OpenCall(runFactory.createCall(binding, sizes), binding, task.queue(), clock.nanos());
        Execution run = runFactory.createIn(call.call(), owner, task, loaded);
        call.add(task, largestCall);
        slots.add(run);
        if (noSlot) {
            run.stop(RunOutcome.DRAINED);
        } else if (call.isFull()) {
            submit(call);
        } else {
            open.put(key, call);
        }
        return run;
    }

    /**
     * Has each open call filled, except in the given queues and in those that have more than their slots can run already.
     *
     * @param claim claims tasks of one kind, and {@linkplain #add adds} them
     */
    public void fill(Set<String> skippedQueues, BiConsumer<String, Demand> claim) {
        for (OpenCall call : List.copyOf(open.values())) {
            String queue = call.queue();
            long bytes = Math.min(call.freeBytes(), slots.freeBytes(queue));
            if (bytes > 0 && slots.freeSlots(queue) >= 0 && !skippedQueues.contains(queue)) {
                claim.accept(call.kind(), new Demand(queue, call.freePlaces(), 0, bytes));
            }
        }
    }

    /**
     * Submits the calls whose wait is over, and returns the time until the next one's is.
     *
     * @param mayGrow false if the worker claims nothing for now, so that waiting is of no use
     */
    public Duration submitDue(boolean mayGrow) {
        Duration next = Step.UNTIL_WOKEN;
        for (OpenCall call : List.copyOf(open.values())) {
            if (!mayGrow || slots.freeBytes(call.queue()) <= 0 || clock.hasPassed(call.waitsUntil())) {
                submit(call);
            } else {
                next = Durations.shorter(next, clock.until(call.waitsUntil()));
            }
        }
        return next;
    }

    private void submit(OpenCall call) {
        open.remove(new Key(call.queue(), call.kind()), call);
        call.call().shared().markSubmitted();
        Objects.requireNonNull(runners.get(call.queue())).submit(List.of(call.call()));
    }
}
