package dev.cordon.benchmarks.shape;

import java.util.List;
import java.util.function.DoubleUnaryOperator;

/** What a shape's figure is compared with. */
public sealed interface Baseline {
    String label();

    /** What has to be measured for it. */
    List<Measured> measured();

    /** Another trial, which is measured between the shape's rounds. */
    record Measured(String label, Trial trial) implements Baseline {
        @Override
        public List<Measured> measured() {
            return List.of(this);
        }
    }

    /** The highest rate of several tunings, each of which is measured. */
    record Fastest(String label, List<Measured> measured) implements Baseline {}

    /**
     * A figure that is given, and not measured.
     *
     * @param value takes the seconds of a round trip through the relay
     */
    record Stated(String label, DoubleUnaryOperator value) implements Baseline {
        @Override
        public List<Measured> measured() {
            return List.of();
        }
    }
}
