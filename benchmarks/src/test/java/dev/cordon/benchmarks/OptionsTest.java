package dev.cordon.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.cordon.benchmarks.scenario.Scenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsTest {
    @Test
    void theSteadyRunMustBeAskedFor() {
        assertThat(Options.parse().scenarios()).contains(Scenario.DRAIN).doesNotContain(Scenario.STEADY);
        assertThat(Options.parse("--scale", "0.01", "steady").scenarios()).containsExactly(Scenario.STEADY);
    }

    @ParameterizedTest
    @ValueSource(strings = {"drian", "--scale", "--scale 0.0", "--scale NaN", "--runs 0", "--only all", "--url db"})
    void badInputIsRefused(String line) {
        assertThatIllegalArgumentException().isThrownBy(() -> Options.parse(line.split(" ", -1)));
    }
}
