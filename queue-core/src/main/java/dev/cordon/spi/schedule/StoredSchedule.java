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
 * @param now the store's time
 */
public record StoredSchedule(
        ScheduleStatus status,
        Optional<Instant> triggeredAt,
        Optional<Instant> lastEndedAt,
        RecentDeaths recentDeaths,
        Instant now) {

    public static final Duration DEATH_WINDOW = Duration.ofHours(24);

    /**
     * The deaths that were noticed within {@link #DEATH_WINDOW} and have no culprit.
     *
     * @param duringTicks those that interrupted one of its ticks before it had {@linkplain StoredTask#madeProgress() made progress}
     * @param longestAge the greatest age of its ticks at those
     * @param total all of them, or 0 if none interrupted a tick
     */
    public record RecentDeaths(int duringTicks, Duration longestAge, int total) {
        public static final RecentDeaths NONE = new RecentDeaths(0, Duration.ZERO, 0);
    }
}
