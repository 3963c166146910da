package dev.cordon.console.cli.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.TaskKind;
import dev.cordon.testkit.TestQueue;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class DoctorReportTest {
    private static final TaskKind<String> MAIL = TaskKind.of("mail", String.class);

    @Test
    void itComparesOnlyTheNewestPayloadsOfALargeDatabaseAndSaysSo() {
        try (TestQueue queue = TestQueue.inMemory()) {
            long largest = queue.enqueue(MAIL.task("x".repeat(100))).id();
            assertThat(DoctorReport.of(queue).largestAfterId()).isEmpty();

            long large = queue.enqueue(MAIL.task("x".repeat(50))).id();
            queue.enqueueAll(Collections.nCopies(49_999, MAIL.task("x")));

            DoctorReport report = DoctorReport.of(queue);
            assertThat(report.largestAfterId()).hasValue(largest);
            assertThat(report.largest().get(0).id()).isEqualTo(large);
        }
    }
}
