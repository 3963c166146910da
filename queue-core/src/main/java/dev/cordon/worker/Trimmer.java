package dev.cordon.worker;

import dev.cordon.Retention;
import dev.cordon.spi.UpkeepStore;
import dev.cordon.spi.UpkeepStore.ExpiredHistory;
import dev.cordon.worker.process.MonotonicClock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;

/** Removes history that is past its retention, one small batch a turn, so that claims go on in between. */
final class Trimmer implements Step {
    private static final int HEARTBEATS_BETWEEN_LOOKS = 10;

    /** Finding a bound by count or bytes reads all that is kept, and may take no more than this share of the time. */
    private static final int REST_PER_LOOK = 20;

    private final WorkerContext context;
    private final UpkeepStore upkeep;
    private final Queue<ExpiredHistory> backlog = new ArrayDeque<>();
    private long lookedAt;
    private Duration rest = Duration.ZERO;

    Trimmer(WorkerContext context) {
        this.context = context;
        this.upkeep = context.store().upkeep();
        this.lookedAt = context.ticker().nanos();
    }

    @Override
    public Duration step() {
        MonotonicClock ticker = context.ticker();
        if (context.active(Identity.Stage.SETTLED) == null) {
            return context.settings().heartbeat();
        }
        ExpiredHistory expired = backlog.poll();
        if (expired != null && upkeep.deleteHistory(expired)) {
            backlog.add(expired);
        } else if (backlog.isEmpty() && ticker.hasElapsed(lookedAt, rest)) {
            long began = ticker.nanos();
            backlog.addAll(upkeep.findExpiredHistory(Retention.defaults()));
            lookedAt = ticker.nanos();
            rest = context.settings()
                    .heartbeat()
                    .multipliedBy(HEARTBEATS_BETWEEN_LOOKS)
                    .plus(ticker.since(began).multipliedBy(REST_PER_LOOK));
        }
        return backlog.isEmpty() ? ticker.until(lookedAt + rest.toNanos()) : Duration.ZERO;
    }

    /** Whether it has removed all that it last found. */
    boolean isDone() {
        return backlog.isEmpty();
    }
}
