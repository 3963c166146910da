package dev.cordon;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CrashLoopTest {
    @Test
    void itHasStoppedOnceALiveWorkerHasOutlastedTheGapsBetweenTheDeaths() {
        assertThat(state(1, death(9), death(10), death(11))).isEqualTo(CrashLoop.State.ONGOING);
        assertThat(state(1, death(10), death(11), death(12))).isEqualTo(CrashLoop.State.STOPPED);
        assertThat(state(0, death(10), death(11), death(12))).isEqualTo(CrashLoop.State.ONGOING);
        assertThat(state(1, death(14), death(29), death(44))).isEqualTo(CrashLoop.State.ONGOING);
    }

    @Test
    void itGoesOnIfOneCulpritFollowsAnother() {
        assertThat(state(1, death(1, 8), death(2, 7), death(3, 7))).isEqualTo(CrashLoop.State.CONTAINED);
        assertThat(state(1, death(1, 9), death(2, 8), death(3, 7))).isEqualTo(CrashLoop.State.ONGOING);
    }

    @Test
    void itGoesOnIfACulpritKeepsComingBack() {
        assertThat(state(0, death(1, 7), death(2, 7), death(3, 7), death(4, 7))).isEqualTo(CrashLoop.State.CONTAINED);
        assertThat(state(0, death(1, 7), death(2, 7), death(3, 7), death(4, 7), death(5, 7)))
                .isEqualTo(CrashLoop.State.ONGOING);
    }

    @Test
    void itGoesOnBetweenBurstsOfDeaths() {
        assertThat(state(1, death(20), death(20), death(20), death(45), death(45), death(45)))
                .isEqualTo(CrashLoop.State.ONGOING);
    }

    private static CrashLoop.State state(int liveWorkers, RecentDeath... newestFirst) {
        return CrashLoop.of(List.of(newestFirst), liveWorkers).orElseThrow().state();
    }

    private static RecentDeath death(int minutesAgo, long... culprit) {
        return new RecentDeath(
                Duration.ofMinutes(minutesAgo), LongStream.of(culprit).findAny());
    }
}
