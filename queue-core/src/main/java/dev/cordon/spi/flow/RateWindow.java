package dev.cordon.spi.flow;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The starts that still count against a rate, in groups, oldest first. A start counts until a full period after the
 * last of its group, so the rate is never exceeded in any window, and its state is small however high the rate.
 */
public record RateWindow(List<Group> groups) {
    public static final RateWindow NONE = new RateWindow(List.of());

    private static final int GROUPS_PER_PERIOD = 32;

    /** A number of starts, and the time until which they count. */
    public record Group(int count, Instant until) {}

    public int countAt(Instant now) {
        return live(now).mapToInt(Group::count).sum();
    }

    /** When the count next falls. */
    public Optional<Instant> nextDrop(Instant now) {
        return live(now).map(Group::until).min(Comparator.naturalOrder());
    }

    /** The same starts, counting until no later than the given time. Any later time is from before the clock was set back. */
    public RateWindow endingBy(Instant latest) {
        return new RateWindow(groups.stream()
                .map(group -> group.until.isAfter(latest) ? new Group(group.count, latest) : group)
                .toList());
    }

    /** Adds starts that come {@code late} after now. Those that end in the same 1/32 of a period become one group. */
    public RateWindow plus(int count, Instant now, Duration late, Duration period) {
        long slice = Math.max(1, period.toMillis() / GROUPS_PER_PERIOD);
        Map<Long, Group> bySlice = new TreeMap<>();
        Stream.concat(live(now), Stream.of(new Group(count, now.plus(late).plus(period))))
                .forEach(group -> bySlice.merge(group.until.toEpochMilli() / slice, group, RateWindow::merge));
        return new RateWindow(List.copyOf(bySlice.values()));
    }

    private static Group merge(Group one, Group other) {
        return new Group(one.count + other.count, one.until.isAfter(other.until) ? one.until : other.until);
    }

    private Stream<Group> live(Instant now) {
        return groups.stream().filter(group -> group.until.isAfter(now));
    }
}
