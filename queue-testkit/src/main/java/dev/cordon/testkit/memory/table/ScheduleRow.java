package dev.cordon.testkit.memory.table;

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
public final class ScheduleRow {
    public static final long NO_TICK = 0;

    public final String name;
    public Schedule schedule;
    public NewTask task;
    public boolean paused;
    public boolean removed;
    public boolean whileOpen;

    /** Whether the tick still lacks a change to the schedule's task. */
    public boolean revised;

    public long tick = NO_TICK;

    public @Nullable Instant nextAt;

    public @Nullable Instant triggeredAt;

    public @Nullable Instant lastFireTime;

    public @Nullable Instant lastEndedAt;

    /** What the next tick inherits from one that ended without success. */
    public InheritedState inherited = InheritedState.NONE;

    public record InheritedState(TaskCounters counters, Lane lane, double suspicion, Instant quarantinedUntil) {
        static final InheritedState NONE = new InheritedState(TaskCounters.CLEAN, Lane.BACKLOG, 0, Instant.EPOCH);
    }

    public ScheduleRow(String name, Schedule schedule, NewTask task) {
        this.name = name;
        this.schedule = schedule;
        this.task = task;
    }

    public Optional<Instant> dueAt() {
        return tick != NO_TICK || removed
                ? Optional.empty()
                : Stream.of(paused ? null : nextAt, triggeredAt)
                        .filter(Objects::nonNull)
                        .min(Comparator.naturalOrder());
    }

    public boolean isDue(Instant now) {
        return dueAt().filter(time -> !time.isAfter(now)).isPresent();
    }

    public boolean isIn(Scope scope) {
        return scope.queues().contains(task.queue()) && scope.kinds().contains(task.kind());
    }

    /** Lets it fire again, with clean counters. */
    void endTick(Instant now) {
        tick = NO_TICK;
        revised = false;
        lastEndedAt = now;
        inherited = InheritedState.NONE;
        if (schedule.timing() instanceof Schedule.Delay delay) {
            nextAt = now.plus(delay.period());
        }
    }

    public ScheduleStatus status() {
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
