package dev.cordon;

import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A schedule as it was at one moment.
 *
 * @param whileOpen whether it was declared with {@link WorkQueue#scheduleWhileOpen}
 * @param orphaned whether it does not fire, because the queues that declared it with {@code scheduleWhileOpen} are all
 *     closed
 * @param nextFireTime empty while a fixed delay waits for the current tick to end
 * @param tick its unfinished task, which carries its counters and any quarantine
 */
public record ScheduleStatus(
        String name,
        Schedule schedule,
        String kind,
        String queue,
        boolean paused,
        boolean whileOpen,
        boolean orphaned,
        Optional<Instant> lastFireTime,
        Optional<Instant> nextFireTime,
        OptionalLong tick) {}
