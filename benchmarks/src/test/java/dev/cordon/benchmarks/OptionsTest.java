package dev.cordon.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.cordon.benchmarks.scenario.Scenario;
import dev.cordon.benchmarks.shape.Shapes;
import dev.cordon.benchmarks.shape.WorkShape;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsTest {
    @Test
    void theSteadyRunMustBeAskedFor() {
        assertThat(Options.parse().scenarios()).contains(Scenario.DRAIN).doesNotContain(Scenario.STEADY);
        assertThat(Options.parse("--scale", "0.01", "steady").scenarios()).containsExactly(Scenario.STEADY);
    }

    @Test
    void shapesAreChosenByNameOrByPattern() {
        Options options = Options.parse("plain", "kinds-5*", "kinds-5");

        assertThat(options.scenarios()).containsExactly(Scenario.SHAPES);
        assertThat(options.shapes()).extracting(WorkShape::name).containsExactly("plain", "kinds-5", "kinds-50");
        assertThat(Options.parse("shapes").shapes()).isEqualTo(Shapes.ALL);
        assertThat(Options.parse().shapes()).isEqualTo(Shapes.ALL);
        assertThat(Options.parse("drain").scenarios()).containsExactly(Scenario.DRAIN);
    }

    @Test
    void theQuickModeIsOneShortRoundOfShapesWithNoPeers() {
        Options options = Options.parse("--quick");

        assertThat(options.scenarios()).containsExactly(Scenario.SHAPES);
        assertThat(options.runs()).hasValue(1);
        assertThat(options.scale()).isLessThan(1);
        assertThat(options.withPeers()).isFalse();
        assertThat(Options.parse("--scale", "2", "--quick").scale()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "drian",
                "kinds",
                "x*",
                "--scale",
                "--scale 0.0",
                "--scale NaN",
                "--runs 0",
                "--only all",
                "--url db"
            })
    void badInputIsRefused(String line) {
        assertThatIllegalArgumentException().isThrownBy(() -> Options.parse(line.split(" ", -1)));
    }
}
