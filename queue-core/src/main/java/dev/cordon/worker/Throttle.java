package dev.cordon.worker;

import dev.cordon.containment.Overload;
import dev.cordon.spi.containment.LoadAtDeath;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Withholds slots from a worker that has joined after an {@link Overload}. Deaths since it joined do not count: it has
 * lived through those. So nearly every worker looks at the log only once.
 */
final class Throttle {
    private static final Logger log = LoggerFactory.getLogger(Throttle.class);

    private final WorkerContext context;
    private @Nullable Identity subject;
    private long joinedAt;
    private boolean watching;

    Throttle(WorkerContext context) {
        this.context = context;
    }

    /** The first call for an identity comes before its first claim. */
    void review(Identity me) {
        if (!me.equals(subject)) {
            subject = me;
            joinedAt = context.ticker().nanos();
            watching = true;
        }
        if (!watching) {
            return;
        }
        Duration age = context.ticker().since(joinedAt);
        List<LoadAtDeath> crowds =
                context.store().workers().loadsAtDeath(context.settings().scope(), Overload.LOOK_BACK);
        watching = false;
        context.settings().queues().forEach((queue, concurrency) -> {
            List<LoadAtDeath> earlier = crowds.stream()
                    .filter(death ->
                            death.queue().equals(queue) && death.diedAgo().compareTo(age) >= 0)
                    .toList();
            Optional<Overload> overload = Overload.of(earlier, concurrency);
            overload.ifPresent(found -> context.ticker().registerDeadline(found.growsIn()));
            limit(me, queue, overload.map(Overload::limit).orElse(concurrency), concurrency);
            watching |= Overload.isPossible(earlier, concurrency);
        });
    }

    private void limit(Identity me, String queue, int limit, int concurrency) {
        int before = concurrency - context.slots().withhold(queue, concurrency - limit);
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
            context.signals().claim.raise();
        }
    }
}
