package dev.cordon.worker.record;

import dev.cordon.KindActivity;
import dev.cordon.StoreException;
import dev.cordon.spi.UpkeepStore;
import dev.cordon.spi.worker.ActivityReport;
import dev.cordon.spi.worker.RunCounts;
import dev.cordon.util.Durations;
import dev.cordon.worker.loop.EventDispatcher;
import dev.cordon.worker.loop.Step;
import dev.cordon.worker.loop.WorkerEvent;
import dev.cordon.worker.process.MonotonicClock;
import dev.cordon.worker.process.OutOfMemoryErrors;
import dev.cordon.worker.run.Execution;
import dev.cordon.worker.state.Identity;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sums a worker's ended runs by kind, and stores the sums a few seconds later. Only the work loop's thread may call it. */
public final class ActivityReporter implements Step {
    private static final Logger log = LoggerFactory.getLogger(ActivityReporter.class);

    private final UpkeepStore store;
    private final MonotonicClock clock;
    private final EventDispatcher events;

    private Map<String, RunCounts> kinds = new HashMap<>();

    /** The identity that ran what is summed. Null while nothing is. */
    private @Nullable Identity owner;

    private long firstEndedAt;
    private long lastEndedAt;
    private boolean failing;

    public ActivityReporter(UpkeepStore store, MonotonicClock clock, EventDispatcher events) {
        this.store = store;
        this.clock = clock;
        this.events = events;
    }

    /** Counts a run that started, and whose outcome has been sent to the store. */
    void add(Execution run) {
        if (run.owner().isDead()) {
            return;
        }
        long endedAt = run.endedAt();
        if (!run.owner().equals(owner)) {
            // The store would refuse the sums of an earlier identity, which has died.
            kinds.clear();
            owner = run.owner();
            firstEndedAt = endedAt;
            lastEndedAt = endedAt;
            events.report(WorkerEvent.FIRST_RUN_COUNTED);
        }
        firstEndedAt += Math.min(0, endedAt - firstEndedAt);
        lastEndedAt += Math.max(0, endedAt - lastEndedAt);
        RunCounts counts = kinds.computeIfAbsent(run.task().kind(), unused -> new RunCounts());
        counts.add(ending(run), 1);
        counts.times().add(Math.max(0, run.nanos()) / 1000);
    }

    @Override
    public Duration step() {
        long dueAt = firstEndedAt + KindActivity.DELAY.toNanos();
        if (owner != null && !clock.hasPassed(dueAt)) {
            return clock.until(dueAt);
        }
        report(store::addActivity);
        return UNTIL_WOKEN;
    }

    /** Stores the remaining sums, once the worker has left. */
    public void reportLast() {
        if (owner != null && !owner.isDead()) {
            report((worker, report) -> store.addLastActivity(report));
        }
    }

    /** A failed write is not repeated, because it may have committed. */
    private void report(BiConsumer<Long, ActivityReport> write) {
        Identity reporting = owner;
        if (reporting == null) {
            return;
        }
        Duration span = Durations.shorter(Duration.ofNanos(lastEndedAt - firstEndedAt), ActivityReport.MAX_SPAN);
        var report = new ActivityReport(clock.since(lastEndedAt), span, kinds);
        kinds = new HashMap<>();
        owner = null;
        try {
            write.accept(reporting.id(), report);
            failing = false;
        } catch (StoreException e) {
            if (OutOfMemoryErrors.foundIn(e)) {
                throw e;
            }
            if (!failing) {
                log.warn(
                        "Worker {} cannot store the counts of its latest runs, so rates will read too low. No task is affected. {}",
                        reporting.name(),
                        e.getMessage());
            }
            failing = true;
        }
    }

    private static RunCounts.Ending ending(Execution run) {
        return switch (Objects.requireNonNull(run.outcome())) {
            case SUCCEEDED -> RunCounts.Ending.SUCCEEDED;
            case FAILED, FAILED_FOR_GOOD, SANDBOX_CRASHED -> RunCounts.Ending.FAILED;
            case TIMED_OUT -> RunCounts.Ending.TIMED_OUT;
            case STUCK -> run.hasTimedOut() ? RunCounts.Ending.TIMED_OUT : RunCounts.Ending.STOPPED;
            case SNOOZED, WAITING -> RunCounts.Ending.DEFERRED;
            case CANCELLED, DRAINED, SANDBOX_UNAVAILABLE, INTERRUPTED -> RunCounts.Ending.STOPPED;
        };
    }
}
