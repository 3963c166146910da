package dev.cordon.benchmarks.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TargetTest {
    @Test
    void aRatioAtItsBoundMeetsAllButAStrictTarget() {
        assertThat(Target.atLeast(2, "rate", 2).isMet()).isTrue();
        assertThat(Target.atMost(1, "wait", 1).isMet()).isTrue();
        assertThat(Target.below(1, "WAL", 1).isMet()).isFalse();
    }

    @Test
    void roundingNeverContradictsWhetherATargetIsMet() {
        assertThat(Target.atLeast(2, "rate", 1.999).line()).contains("1.99").endsWith("NOT MET");
        assertThat(Target.atMost(1, "wait", 1.001).line()).contains("1.01").endsWith("NOT MET");
        assertThat(Target.below(1, "WAL", 0.999).line()).contains("0.99").endsWith(" met");
    }

    @Test
    void aRatioToZeroMeetsNothing() {
        assertThat(Target.atLeast(2, "rate", Double.POSITIVE_INFINITY).line()).endsWith("NOT MET");
        assertThat(Target.atMost(1, "wait", Double.NaN).line()).endsWith("NOT MET");
    }
}
