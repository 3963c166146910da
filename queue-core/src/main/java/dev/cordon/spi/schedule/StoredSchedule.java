package dev.cordon.spi.schedule;

import dev.cordon.ScheduleStatus;
import dev.cordon.spi.task.StoredTask;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * A schedule as policies see it.
 *
 * @param triggeredAt when a run was asked for that has not been made yet
 * @param lastEndedAt when its last tick ended
 * @param recentDeaths the deaths {@linkplain #DEATH_WINDOW recently} noticed that have no culprit, and that interrupted one
 *     of its ticks before it had {@linkplain StoredTask#madeProgress() made progress}
 * @param now the store's time
 */
public record StoredSchedule(
        ScheduleStatus status,
        Optional<Instant> triggeredAt,
        Optional<Instant> lastEndedAt,
        int recentDeaths,
        Instant now) {

    public static final Duration DEATH_WINDOW = Duration.ofHours(24);
}
