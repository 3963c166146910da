package dev.cordon.spi.worker;

import dev.cordon.KindActivity;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Counts runs by the microseconds that they took. Each doubling of the time has 16 buckets. The numbers of the buckets are
 * stored, so their bounds must never change.
 */
public final class RunTimeHistogram {
    private static final int BITS = 4;

    private long[] counts = new long[0];
    private long longestMicros;

    public void add(long micros) {
        int shift = Math.max(0, Long.SIZE - 1 - Long.numberOfLeadingZeros(micros) - BITS);
        add((shift << BITS) + (int) (micros >> shift), 1, micros);
    }

    /** Adds runs to a bucket, from a histogram whose longest run took the given time. */
    public void add(int bucket, long runs, long longest) {
        if (bucket >= counts.length) {
            counts = Arrays.copyOf(counts, bucket + (1 << BITS));
        }
        counts[bucket] += runs;
        longestMicros = Math.max(longestMicros, longest);
    }

    /** The buckets that have runs, in order. */
    public IntStream buckets() {
        return IntStream.range(0, counts.length).filter(bucket -> counts[bucket] > 0);
    }

    public long runsIn(int bucket) {
        return counts[bucket];
    }

    public long longestMicros() {
        return longestMicros;
    }

    public Optional<KindActivity.RunTimes> runTimes() {
        long runs = LongStream.of(counts).sum();
        return runs == 0
                ? Optional.empty()
                : Optional.of(
                        new KindActivity.RunTimes(percentile(50, runs), percentile(95, runs), percentile(100, runs)));
    }

    private Duration percentile(int percent, long runs) {
        int bucket = 0;
        for (long seen = counts[0]; seen * 100 < runs * percent; seen += counts[bucket]) {
            bucket++;
        }
        int shift = Math.max(0, (bucket >> BITS) - 1);
        long upperBound = ((bucket - ((long) shift << BITS) + 1) << shift) - 1;
        return Duration.of(Math.min(upperBound, longestMicros), ChronoUnit.MICROS);
    }
}
