package dev.cordon.console.desk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Death;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LineupTest {
    @Test
    void theTaskInEveryDeathIsSingledOut() {
        assertThat(lineup(death(7), death(3, 7), death(1, 2, 7)).verdict())
                .isEqualTo("Task 7 (fetch) was in all 3 deaths.");
    }

    @Test
    void tasksThatWereAlwaysTogetherAreNotToldApart() {
        Lineup lineup = lineup(death(1, 2, 3), death(1, 2));

        assertThat(lineup.prime()).isEmpty();
        assertThat(lineup.verdict()).startsWith("2 tasks were in both deaths: 1, 2.");
    }

    @Test
    void anOldCrashLoopDoesNotHideANewOne() {
        assertThat(lineup(death(5), death(9), death(9), death(1), death(1), death(1))
                        .verdict())
                .isEqualTo("Task 9 (fetch) was in 2 of these 6 deaths.");
    }

    @Test
    void itSaysWhenItHasComparedOnlyTheLatest() {
        assertThat(Lineup.of(Collections.nCopies(600, death(7)), 10).verdict())
                .endsWith("was in all of the latest 10 deaths.");
    }

    @Test
    void unrelatedDeathsAccuseNobody() {
        assertThat(lineup(death(1), death(2), death()).verdict()).startsWith("No task was in more than one");
        assertThat(lineup(death(1)).prime()).isEmpty();
    }

    private static Lineup lineup(Death... newestFirst) {
        return Lineup.of(List.of(newestFirst), 10);
    }

    private static Death death(long... tasks) {
        List<Death.HeldTask> held = LongStream.of(tasks)
                .mapToObj(id -> new Death.HeldTask(id, "default", "fetch", 10, Duration.ZERO, false))
                .toList();
        return new Death(
                1,
                "w",
                "host",
                1,
                Death.Cause.LOCK_FREED,
                Instant.EPOCH,
                Instant.EPOCH,
                1,
                2,
                held,
                OptionalLong.empty());
    }
}
