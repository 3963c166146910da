package dev.cordon.console.cli.query;

import java.util.Collections;
import dev.cordon.TaskKind;
import org.junit.jupiter.api.Test;
import dev.cordon.testkit.TestQueue;
import static org.assertj.core.api.Assertions.assertThat;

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
