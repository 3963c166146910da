package dev.cordon.benchmarks.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SampleTest {
    @Test
    void aPercentileIsTheValueAtItsNearestRank() {
        Sample waits = Sample.ofMicros(
                LongStream.range(0, 600).map(i -> (600 - i) * 1000).toArray());

        assertThat(waits.percentile(50)).isEqualTo(300);
        assertThat(waits.percentile(99)).isEqualTo(594);
        assertThat(waits.max()).isEqualTo(600);
        assertThat(Sample.of(2, 1).percentile(99)).isEqualTo(2);
    }

    @Test
    void theMedianOfAnEvenCountLiesBetweenTheMiddleTwo() {
        assertThat(Sample.of(9, 1, 2).median()).isEqualTo(2);
        assertThat(Sample.of(9, 1, 2, 4).median()).isEqualTo(3);
    }

    @Test
    void noMeasurementsMakeNoSample() {
        assertThatIllegalArgumentException().isThrownBy(() -> Sample.of());
    }
}
