package dev.cordon.worker.upkeep;

import dev.cordon.Retention;
import dev.cordon.spi.UpkeepStore;
import dev.cordon.spi.UpkeepStore.ExpiredHistory;
import dev.cordon.worker.loop.Step;
import dev.cordon.worker.process.MonotonicClock;
import dev.cordon.worker.state.CurrentIdentity;
import dev.cordon.worker.state.Identity;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;

/** Removes history that is past its retention, one small batch per call, so that claims go on in between. */
public final class HistoryTrimmer implements Step {
    private static final int HEARTBEATS_BETWEEN_SEARCHES = 10;

    /**
     * A search by count or bytes reads all the history that is kept, so the pause after it grows by this multiple of
     * the time that it took.
     */
    private static final int PAUSE_FACTOR = 20;

    private final Duration heartbeat;
    private final UpkeepStore store;
    private final MonotonicClock clock;
    private final CurrentIdentity identity;

    private final Queue<ExpiredHistory> toDelete = new ArrayDeque<>();
    private long searchedAt;
    private Duration pause = Duration.ZERO;

    public HistoryTrimmer(Duration heartbeat, UpkeepStore store, MonotonicClock clock, CurrentIdentity identity) {
        this.heartbeat = heartbeat;
        this.store = store;
        this.clock = clock;
        this.identity = identity;
        this.searchedAt = clock.nanos();
    }

    @Override
    public Duration step() {

        if (identity.ifActive(Identity.Phase.DEATHS_RECORDED) == null) {
            return heartbeat;
        }
        ExpiredHistory expired = toDelete.poll();
        if (expired != null && store.deleteHistory(expired)) {
            toDelete.add(expired);
        } else if (toDelete.isEmpty() && clock.hasElapsed(searchedAt, pause)) {
            long began = clock.nanos();
            toDelete.addAll(store.findExpiredHistory(Retention.defaults()));
            searchedAt = clock.nanos();
            pause = heartbeat
                    .multipliedBy(HEARTBEATS_BETWEEN_SEARCHES)
                    .plus(clock.since(began).multipliedBy(PAUSE_FACTOR));
        }
        return toDelete.isEmpty() ? clock.until(searchedAt + pause.toNanos()) : Duration.ZERO;
    }

    /** Whether it has removed all that it last found. */
    public boolean isDone() {
        return toDelete.isEmpty();
    }
}
