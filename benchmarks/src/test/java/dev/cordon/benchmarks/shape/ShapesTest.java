package dev.cordon.benchmarks.shape;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.benchmarks.harness.LibraryId;
import dev.cordon.benchmarks.scenario.Scenario;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ShapesTest {
    @Test
    void aNameSelectsOnlyOneShapeOrScenario() {
        assertThat(Stream.concat(
                        Shapes.ALL.stream().map(WorkShape::name),
                        Stream.of(Scenario.values()).map(Scenario::word)))
                .doesNotHaveDuplicates();
    }

    @Test
    void everyShapeIsComparedWithSomethingElseInTheSameUnit() {
        for (WorkShape shape : Shapes.ALL) {
            assertThat(shape.goals()).as(shape.name()).isNotEmpty();
            assertThat(shape.baselineTrials())
                    .as(shape.name())
                    .doesNotContain(shape.trial())
                    .allMatch(other -> other.measure()
                            .unit()
                            .equals(shape.trial().measure().unit()));
        }
    }

    @Test
    void withoutPeersOnlyCordonIsMeasured() {
        assertThat(Shapes.ALL.stream().flatMap(shape -> shape.withoutPeers().baselineTrials().stream()))
                .extracting(Trial::library)
                .containsOnly(LibraryId.CORDON);
    }
}
