package dev.cordon.spi;

import dev.cordon.ScheduleStatus;
import java.time.Instant;
import java.util.Optional;

/**
 * A schedule as policies see it.
 *
 * @param triggeredAt when a run was asked for that has not been made yet
 * @param lastEndedAt when its last tick ended
 * @param now the store's time
 */
public record ScheduleEntry(
        ScheduleStatus status, Optional<Instant> triggeredAt, Optional<Instant> lastEndedAt, Instant now) {}
