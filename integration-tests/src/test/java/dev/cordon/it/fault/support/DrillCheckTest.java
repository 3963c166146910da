package dev.cordon.it.fault.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.TaskState;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The boundary cases of the checks. {@code SabotageDrill} shows that each check also fails on a real run. */
class DrillCheckTest {
    @ParameterizedTest
    @CsvSource({
        "CLAIMED/a CHECKPOINT/a INTERRUPTED/b CLAIMED/b EFFECT/b SUCCEEDED/b, 0",
        "CLAIMED/a INTERRUPTED/b SUCCEEDED/a, 1",
        "CLAIMED/a INTERRUPTED/b CLAIMED/b SUCCEEDED/a, 1",
        "CLAIMED/a INTERRUPTED/b CLAIMED/b FAILED/a, 1",
        "CLAIMED/a INTERRUPTED/b CLAIMED/a/second CHECKPOINT/a/first, 1",
        "CLAIMED/a FAILED/a FAILED/a, 1"
    })
    void aWriteIsStaleUnlessItsRunOwnsTheTask(String writes, int violations) {
        assertThat(DrillCheck.NO_STALE_WRITE.violations(quarantinedAfter(writes)))
                .hasSize(violations);
    }

    @ParameterizedTest
    @CsvSource({
        "INTERRUPTED INTERRUPTED INTERRUPTED/alone, 0",
        "INTERRUPTED INTERRUPTED INTERRUPTED INTERRUPTED INTERRUPTED, 0",
        "INTERRUPTED INTERRUPTED/alone, 1",
        "INTERRUPTED INTERRUPTED INTERRUPTED/alone INTERRUPTED, 1",
        "INTERRUPTED FAILED INTERRUPTED INTERRUPTED/alone, 1"
    })
    void aQuarantineTakesThreeInterruptionsInARowEndingAloneOrFive(String writes, int violations) {
        assertThat(DrillCheck.NO_UNJUST_QUARANTINE.violations(quarantinedAfter(writes)))
                .hasSize(violations);
    }

    /** Each word is type/process/run. */
    private static DrillResults quarantinedAfter(String writes) {
        List<LedgerEntry> entries = Stream.of(writes.split(" ", -1))
                .map(word -> (word + "//").split("/", -1))
                .map(parts -> new LedgerEntry(
                        1, LedgerEntry.Type.valueOf(parts[0]), parts[1], parts[2], parts[1].equals("alone")))
                .toList();
        return new DrillResults(
                List.of(), Map.of(1L, TaskState.QUARANTINED), Map.of(1L, entries), Map.of(), List.of(), List.of());
    }
}
