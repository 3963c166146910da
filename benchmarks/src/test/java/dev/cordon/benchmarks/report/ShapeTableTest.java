package dev.cordon.benchmarks.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.benchmarks.report.ShapeTable.Comparison;
import dev.cordon.benchmarks.report.ShapeTable.Row;
import java.util.List;
import org.junit.jupiter.api.Test;

class ShapeTableTest {
    @Test
    void theRowThatIsFurthestFromItsTargetComesFirst() {
        List<Row> rows = List.of(
                new Row("Alone", "/s", 500, null),
                new Row("Fast", "/s", 3000, new Comparison(1000, Target.atLeast(2, "Peer", 3))),
                new Row("Nearly", "/s", 1999, new Comparison(1000, Target.atLeast(2, "Peer", 1.999))),
                new Row("Late", "ms", 4, new Comparison(2, Target.atMost(0.8, "Peer", 2))));

        assertThat(ShapeTable.markdown(rows).lines().skip(2))
                .containsExactly(
                        "| Late | 4.00 ms | Peer: 2.00 ms | 2.00 | At most 0.8 | 40%, not met |",
                        "| Nearly | 1,999/s | Peer: 1,000/s | 1.99 | At least 2 | 99%, not met |",
                        "| Fast | 3,000/s | Peer: 1,000/s | 3.00 | At least 2 | 150% |",
                        "| Alone | 500/s | | | | |");
    }
}
