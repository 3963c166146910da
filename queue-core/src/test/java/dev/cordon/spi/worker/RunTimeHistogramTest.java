package dev.cordon.spi.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.KindActivity;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RunTimeHistogramTest {
    @Test
    void percentilesAreNeverLowAndAtMostSevenPercentHigh() {
        for (long seed = 0; seed < 500; seed++) {
            Random random = new Random(seed);
            long[] micros = random.longs(1 + random.nextInt(200), 0, 1L << random.nextInt(45))
                    .sorted()
                    .toArray();
            RunTimeHistogram histogram = new RunTimeHistogram();
            LongStream.of(micros).forEach(histogram::add);

            KindActivity.RunTimes times = histogram.runTimes().orElseThrow();

            long median = micros[(micros.length * 50 + 99) / 100 - 1];
            long slow = micros[(micros.length * 95 + 99) / 100 - 1];
            assertThat(times.median().toNanos() / 1000).as("seed %s", seed).isBetween(median, median * 107 / 100);
            assertThat(times.percentile95().toNanos() / 1000)
                    .as("seed %s", seed)
                    .isBetween(slow, slow * 107 / 100);
            assertThat(times.longest().toNanos() / 1000).isEqualTo(micros[micros.length - 1]);
        }
    }
}
