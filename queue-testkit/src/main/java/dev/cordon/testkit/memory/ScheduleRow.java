package dev.cordon.testkit.memory;

import dev.cordon.Schedule;
import dev.cordon.ScheduleStatus;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.NewTask;
import dev.cordon.spi.task.TaskCounters;
import java.time.Instant;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A schedule. A removed one keeps its row until its tick has ended. */
final class ScheduleRow {
    static final long NO_TICK = 0;

    final String name;
    Schedule schedule;
    NewTask task;
    boolean paused;
    boolean removed;
    boolean whileOpen;

    /** Whether the tick has yet to take on a change to the task. */
    boolean revised;

    long tick = NO_TICK;

    @Nullable
    Instant nextAt;

    @Nullable
    Instant triggeredAt;

    @Nullable
    Instant lastFireTime;

    @Nullable
    Instant lastEndedAt;

    /** What the next tick inherits from one that ended without success. */
    Legacy legacy = Legacy.NONE;

    record Legacy(TaskCounters standing, Lane lane, double suspicion, Instant coolsUntil) {
        static final Legacy NONE = new Legacy(TaskCounters.CLEAN, Lane.BACKLOG, 0, Instant.EPOCH);
    }

    ScheduleRow(String name, Schedule schedule, NewTask task) {
        this.name = name;
        this.schedule = schedule;
        this.task = task;
    }

    Optional<Instant> dueAt() {
        return tick != NO_TICK || removed
                ? Optional.empty()
                : Stream.of(paused ? null : nextAt, triggeredAt)
                        .filter(Objects::nonNull)
                        .min(Comparator.naturalOrder());
    }

    boolean isDue(Instant now) {
        return dueAt().filter(time -> !time.isAfter(now)).isPresent();
    }

    boolean isIn(Scope scope) {
        return scope.queues().contains(task.queue()) && scope.kinds().contains(task.kind());
    }

    /** Lets it fire again, with a clean standing. */
    void endTick(Instant now) {
        tick = NO_TICK;
        revised = false;
        lastEndedAt = now;
        legacy = Legacy.NONE;
        if (schedule.timing() instanceof Schedule.Delay delay) {
            nextAt = now.plus(delay.period());
        }
    }

    ScheduleStatus status() {
        return new ScheduleStatus(
                name,
                schedule,
                task.kind(),
                task.queue(),
                paused,
                whileOpen,
                false,
                Optional.ofNullable(lastFireTime),
                Optional.ofNullable(nextAt),
                tick == NO_TICK ? OptionalLong.empty() : OptionalLong.of(tick));
    }
}
