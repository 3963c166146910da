package dev.cordon.schedule;

import dev.cordon.PoisonPolicy;
import dev.cordon.Schedule;
import dev.cordon.ScheduleStatus;
import dev.cordon.containment.SuspectPolicy;
import dev.cordon.spi.schedule.Firing;
import dev.cordon.spi.schedule.StoredSchedule;
import dev.cordon.util.Durations;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.UUID;

/** Computes when a schedule fires, and the fire time of each tick. */
public final class FireTimes {
    /** How late a time may be served by a schedule that skips what it missed. */
    private static final Duration ON_TIME = Duration.ofMinutes(1);

    /** A clock that is set back by this much was wrong before, so the times that it showed do not count as served. */
    private static final Duration CLOCK_CORRECTION = Duration.ofHours(3);

    private final StoredSchedule stored;
    private final ScheduleStatus status;
    private final Schedule schedule;
    private final Instant now;
    private final Duration shift;

    private FireTimes(StoredSchedule stored) {
        this.stored = stored;
        this.status = stored.status();
        this.schedule = status.schedule();
        this.now = stored.now();
        this.shift = shift(status.name(), schedule.spread());
    }

    /** The next time of a schedule that is new, or whose times were changed. It must be readable. */
    public static Optional<Instant> firstTime(StoredSchedule stored) {
        return new FireTimes(stored).firstTime();
    }

    /** Whether a next time that was computed for one schedule is also valid for the other. */
    public static boolean haveSameTiming(Schedule one, Schedule other) {
        return one.timing().equals(other.timing()) && one.spread().equals(other.spread());
    }

    /** Decides the tick and the next time of a schedule that is due or triggered. */
    public static Firing firing(StoredSchedule stored, PoisonPolicy policy, Duration heartbeat) {
        FireTimes times = new FireTimes(stored);
        return times.firing(SuspectPolicy.isSuspect(stored.recentDeaths(), times::interval, policy, heartbeat));
    }

    /** The time between the starts of two ticks. Of the next two gaps it is the shorter, since the other may be a night. */
    private Duration interval() {
        Instant first = schedule.nextAfter(now);
        Instant second = schedule.nextAfter(first);
        Duration gap = Durations.shorter(
                Duration.between(first, second), Duration.between(second, schedule.nextAfter(second)));
        return schedule.timing() instanceof Schedule.Delay
                ? gap.plus(stored.recentDeaths().longestAge())
                : gap;
    }

    /**
     * The next time of a schedule after the store's clock was set back. Intervals and delays keep their remaining wait.
     * A cron schedule behaves as at the end of daylight saving: a fixed time that was served is not served again.
     */
    public static Optional<Instant> afterStepBack(StoredSchedule stored, Duration step) {
        Optional<Instant> next = stored.status().nextFireTime();
        if (stored.status().schedule().timing() instanceof Schedule.Calendar calendar) {
            boolean fixed = calendar.hasFixedTimes() && step.compareTo(CLOCK_CORRECTION) < 0;
            return fixed && next.isPresent() ? next : firstTime(stored);
        }
        return next.map(time -> time.minus(step));
    }

    private Optional<Instant> firstTime() {
        if (schedule.timing() instanceof Schedule.Calendar) {
            return Optional.of(after(now));
        }
        boolean delay = schedule.timing() instanceof Schedule.Delay;
        if (delay && status.tick().isPresent()) {
            return Optional.empty();
        }
        // If the period was shortened, the times that it would have had under the longer one do not count as missed.
        Optional<Instant> last = delay ? stored.lastEndedAt() : status.lastFireTime();
        return Optional.of(
                last.map(schedule::nextAfter).filter(now::isBefore).orElse(now).plus(shift));
    }

    private Firing firing(boolean suspect) {
        Optional<Instant> due = status.nextFireTime().filter(time -> !status.paused() && !time.isAfter(now));
        Optional<Instant> served = due.map(this::oldestToServe);
        Optional<Instant> fireTime = served.filter(this::isWanted).or(stored::triggeredAt);
        if (schedule.timing() instanceof Schedule.Delay) {
            return new Firing(
                    fireTime, fireTime.isPresent() ? Optional.empty() : Optional.of(schedule.nextAfter(now)), suspect);
        }
        // It has no next time yet if it was stored by a JVM that could not read it.
        return new Firing(
                fireTime, served.map(this::after).or(status::nextFireTime).or(this::firstTime), suspect);
    }

    private boolean isWanted(Instant time) {
        return schedule.catchUp() > 0 || !time.plus(ON_TIME).isBefore(now);
    }

    /** Of the times from the given one until now, the oldest among the latest few. */
    private Instant oldestToServe(Instant first) {
        int wanted = Math.max(1, schedule.catchUp());
        if (schedule.timing() instanceof Schedule.Interval interval) {
            long later = Duration.between(first, now).dividedBy(interval.period());
            return first.plus(interval.period().multipliedBy(Math.max(0, later + 1 - wanted)));
        }
        if (schedule.timing() instanceof Schedule.Delay) {
            return first;
        }
        // Cron only counts forwards, and a long outage may span millions of fire times: search growing windows before
        // now.
        for (Duration window = Duration.ofSeconds(wanted); ; window = window.multipliedBy(2)) {
            boolean all = !now.minus(window).isAfter(first);
            Deque<Instant> latest = new ArrayDeque<>();
            for (Instant time = all ? first : after(now.minus(window)); !time.isAfter(now); time = after(time)) {
                if (latest.size() == wanted) {
                    latest.removeFirst();
                }
                latest.addLast(time);
            }
            if (all || latest.size() == wanted) {
                return latest.getFirst();
            }
        }
    }

    private Instant after(Instant time) {
        return schedule.nextAfter(time.minus(shift)).plus(shift);
    }

    /** The shift comes from a digest, so that similar names get very different shifts, and every JVM gets the same. */
    private static Duration shift(String name, Duration spread) {
        if (spread.isZero()) {
            return spread;
        }
        long digest =
                UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8)).getLeastSignificantBits();
        return Duration.ofMillis(Math.floorMod(digest, spread.toMillis()));
    }
}
