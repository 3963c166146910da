package dev.cordon.spi.worker;

import dev.cordon.KindActivity;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/** The sums of some ended runs of one kind. {@link KindActivity} explains the outcomes. */
public final class RunCounts {
    public enum Ending {
        SUCCEEDED,
        FAILED,
        TIMED_OUT,
        DEFERRED,
        STOPPED
    }

    private final Map<Ending, long[]> runs = new EnumMap<>(Ending.class);
    private final RunTimeHistogram times = new RunTimeHistogram();

    public RunCounts() {
        for (Ending ending : Ending.values()) {
            runs.put(ending, new long[1]);
        }
    }

    public void add(Ending ending, long count) {
        Objects.requireNonNull(runs.get(ending))[0] += count;
    }

    public void add(RunCounts other) {
        runs.keySet().forEach(ending -> add(ending, other.count(ending)));
        other.times
                .buckets()
                .forEach(bucket -> times.add(bucket, other.times.runsIn(bucket), other.times.longestMicros()));
    }

    public long count(Ending ending) {
        return Objects.requireNonNull(runs.get(ending))[0];
    }

    public RunTimeHistogram times() {
        return times;
    }

    public KindActivity activity(Duration window) {
        return new KindActivity(
                window,
                count(Ending.SUCCEEDED),
                count(Ending.FAILED),
                count(Ending.TIMED_OUT),
                count(Ending.DEFERRED),
                count(Ending.STOPPED),
                times.runTimes());
    }
}
