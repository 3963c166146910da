package dev.cordon.worker;

import dev.cordon.spi.Dispatch.Promotion;
import java.time.Duration;

/** Makes delayed tasks claimable as they fall due, and wakes this worker for them. */
final class Promoter implements Step {
    /** Tasks that fall due close together are promoted together. */
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(10);

    private final WorkerContext context;
    private boolean expecting;

    Promoter(WorkerContext context) {
        this.context = context;
    }

    @Override
    public Duration step() {
        Duration longest =
                Step.sooner(context.settings().heartbeat(), context.settings().pollInterval());
        if (context.active(Identity.Stage.SETTLED) == null) {
            return longest;
        }
        Promotion promotion = context.store().dispatch().promote();
        if (promotion.count() > 0 || expecting) {
            context.signals().claim.raise();
        }
        Duration next = promotion.nextDue().orElse(longest);
        expecting = next.compareTo(longest) < 0;
        if (!expecting) {
            return longest;
        }
        return next.compareTo(SHORTEST_PAUSE) < 0 ? SHORTEST_PAUSE : next;
    }
}
