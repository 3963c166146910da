package dev.cordon.worker.upkeep;

import dev.cordon.spi.UpkeepStore;
import dev.cordon.worker.loop.EventDispatcher;
import dev.cordon.worker.loop.Step;
import dev.cordon.worker.loop.WorkerEvent;
import dev.cordon.worker.state.CurrentIdentity;
import dev.cordon.worker.state.Identity;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * Promotes delayed tasks or fires schedules as they fall due, and reports that as an event. It times only what is due
 * before the next poll; the {@link Poller} wakes it for anything later.
 */
public final class DueWork implements Step {
    /** Work that falls due within this time is done in one call. */
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(10);

    private final Supplier<UpkeepStore.Outcome> work;
    private final WorkerEvent done;
    private final Duration pollInterval;
    private final CurrentIdentity identity;
    private final EventDispatcher events;

    private boolean dueSoon;

    public DueWork(
            Supplier<UpkeepStore.Outcome> work,
            WorkerEvent done,
            Duration pollInterval,
            CurrentIdentity identity,
            EventDispatcher events) {
        this.work = work;
        this.done = done;
        this.pollInterval = pollInterval;
        this.identity = identity;
        this.events = events;
    }

    @Override
    public Duration step() {
        if (identity.ifActive(Identity.Phase.DEATHS_RECORDED) == null) {
            return UNTIL_WOKEN;
        }
        UpkeepStore.Outcome outcome = work.get();
        // Report expected work even if none was found: another worker may have done it, or it needed no change.
        if (outcome.count() > 0 || dueSoon) {
            events.report(done);
        }
        Duration due = outcome.nextDue().orElse(pollInterval);
        dueSoon = due.compareTo(pollInterval) < 0;
        if (!dueSoon) {
            return UNTIL_WOKEN;
        }
        if (outcome.count() > 0 && due.isZero()) {
            // The store did one page of the work, and more is due.
            return Duration.ZERO;
        }
        return due.compareTo(SHORTEST_PAUSE) < 0 ? SHORTEST_PAUSE : due;
    }
}
