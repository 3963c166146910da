package dev.cordon.benchmarks.shape;

import java.util.function.DoubleUnaryOperator;

/** What a shape's figure is compared with. */
public sealed interface Baseline {
    String label();

    /** Another trial, which is measured between the shape's rounds. */
    record Measured(String label, Trial trial) implements Baseline {}

    /**
     * A figure that is given, and not measured.
     *
     * @param value takes the seconds of a round trip through the relay
     */
    record Stated(String label, DoubleUnaryOperator value) implements Baseline {}
}
