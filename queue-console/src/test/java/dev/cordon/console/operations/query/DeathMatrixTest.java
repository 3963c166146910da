package dev.cordon.console.operations.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Death;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class DeathMatrixTest {
    @Test
    void theTaskInEveryDeathIsTheLikelyKiller() {
        assertThat(matrix(death(7), death(3, 7), death(1, 2, 7)).summary())
                .isEqualTo("Task 7 (fetch) was in all 3 deaths.");
    }

    @Test
    void tasksThatWereAlwaysTogetherAreTied() {
        DeathMatrix matrix = matrix(death(1, 2, 3), death(1, 2));

        assertThat(matrix.likelyKiller()).isEmpty();
        assertThat(matrix.summary()).startsWith("2 tasks were in both deaths: 1, 2.");
    }

    @Test
    void anOldCrashLoopDoesNotHideANewOne() {
        assertThat(matrix(death(5), death(9), death(9), death(1), death(1), death(1))
                        .summary())
                .isEqualTo("Task 9 (fetch) was in 2 of these 6 deaths.");
    }

    @Test
    void itSaysWhenItHasComparedOnlyTheLatest() {
        assertThat(DeathMatrix.of(Collections.nCopies(600, death(7)), 10).summary())
                .endsWith("was in all of the latest 10 deaths.");
    }

    @Test
    void unrelatedDeathsIdentifyNoTask() {
        assertThat(matrix(death(1), death(2), death()).summary()).startsWith("No task was in more than one");
        assertThat(matrix(death(1)).likelyKiller()).isEmpty();
    }

    @Test
    void aTaskThatWasInNoneOfTheLatestDeathsIsNotBlamed() {
        DeathMatrix matrix = matrix(death(), death(), death(), death(7), death(7));

        assertThat(matrix.likelyKiller()).isEmpty();
        assertThat(matrix.summary()).startsWith("No task was in more than one of the latest 3 deaths.");
    }

    private static DeathMatrix matrix(Death... newestFirst) {
        return DeathMatrix.of(List.of(newestFirst), 10);
    }

    private static Death death(long... tasks) {
        List<Death.HeldTask> entries = LongStream.of(tasks)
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
                entries,
                OptionalLong.empty());
    }
}
