package dev.cordon.worker.containment;

import dev.cordon.containment.Overload;
import dev.cordon.spi.WorkerStore;
import dev.cordon.spi.containment.LoadAtDeath;
import dev.cordon.worker.loop.EventDispatcher;
import dev.cordon.worker.loop.WorkerEvent;
import dev.cordon.worker.process.MonotonicClock;
import dev.cordon.worker.run.Slots;
import dev.cordon.worker.state.Identity;
import dev.cordon.worker.state.WorkerSettings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Withholds slots from a worker that has joined after an {@link Overload}. Deaths after it joined do not count, since
 * it survived them. So nearly every worker reads the past deaths only once.
 */
public final class OverloadThrottle {
    private static final Logger log = LoggerFactory.getLogger(OverloadThrottle.class);

    private final WorkerSettings settings;
    private final WorkerStore store;
    private final MonotonicClock clock;
    private final Slots slots;
    private final EventDispatcher events;
    private @Nullable Identity lastIdentity;
    private long joinedAt;
    private boolean overloadPossible;

    public OverloadThrottle(
            WorkerSettings settings, WorkerStore store, MonotonicClock clock, Slots slots, EventDispatcher events) {
        this.settings = settings;
        this.store = store;
        this.clock = clock;
        this.slots = slots;
        this.events = events;
    }

    /** The first call for an identity comes before its first claim. */
    public void update(Identity me) {
        if (!me.equals(lastIdentity)) {
            lastIdentity = me;
            joinedAt = clock.nanos();
            overloadPossible = true;
        }
        if (!overloadPossible) {
            return;
        }
        Duration age = clock.since(joinedAt);
        List<LoadAtDeath> loads = store.loadsAtDeath(settings.scope(), Overload.LOOK_BACK);
        overloadPossible = false;
        settings.queues().forEach((queue, concurrency) -> {
            List<LoadAtDeath> earlier = loads.stream()
                    .filter(death ->
                            death.queue().equals(queue) && death.diedAgo().compareTo(age) >= 0)
                    .toList();
            Optional<Overload> overload = Overload.of(earlier, concurrency);
            overload.ifPresent(found -> clock.registerDeadline(found.growsIn()));
            limit(me, queue, overload.map(Overload::limit).orElse(concurrency), concurrency);
            overloadPossible |= Overload.isPossible(earlier, concurrency);
        });
    }

    private void limit(Identity me, String queue, int limit, int concurrency) {
        int before = concurrency - slots.withhold(queue, concurrency - limit);
        if (limit < before) {
            log.warn(
                    "Workers keep dying, and their tasks survive alone: either they need too much memory together, or something else keeps killing workers. "
                            + "Worker {} runs {} of \"{}\" at once in place of {}, and regains the rest gradually.",
                    me.name(),
                    limit,
                    queue,
                    concurrency);
        } else if (limit > before) {
            log.info("Worker {} now runs {} of \"{}\" at once, out of {}.", me.name(), limit, queue, concurrency);
            events.report(WorkerEvent.WITHHELD_SLOTS_RESTORED);
        }
    }
}
