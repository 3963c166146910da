package dev.cordon;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class BackoffTest {
    @Test
    void waitsDoubleUpToTheLongest() {
        Backoff backoff = Backoff.exponential(Duration.ofSeconds(1), Duration.ofSeconds(10))
                .jitter(0);

        assertThat(IntStream.of(1, 2, 3, 4, 5, Integer.MAX_VALUE)
                        .mapToObj(failures ->
                                backoff.after(failures, new Random(1)).toSeconds()))
                .containsExactly(1L, 2L, 4L, 8L, 10L, 10L);
    }

    @Test
    void tasksThatFailedTogetherDoNotReturnTogether() {
        Random random = new Random(1);

        assertThat(IntStream.range(0, 10).mapToObj(task -> Backoff.defaults().after(8, random)))
                .doesNotHaveDuplicates();
    }

    @Property(seed = "1", tries = 200)
    void jitterTakesOffAtMostHalf(@ForAll @IntRange(min = 1) int failures, @ForAll long seed) {
        Duration full = Backoff.defaults().jitter(0).after(failures, new Random(seed));

        assertThat(Backoff.defaults().after(failures, new Random(seed))).isBetween(full.dividedBy(2), full);
    }
}
