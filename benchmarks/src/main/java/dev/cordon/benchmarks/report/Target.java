package dev.cordon.benchmarks.report;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** A ratio, and the bound that it should keep. */
public record Target(String name, double ratio, Relation relation, double bound) {
    /** How a ratio should compare with its bound. */
    public enum Relation {
        AT_LEAST(">="),
        AT_MOST("<="),
        BELOW("<");

        private final String sign;

        Relation(String sign) {
            this.sign = sign;
        }
    }

    public static Target atLeast(double bound, String name, double ratio) {
        return new Target(name, ratio, Relation.AT_LEAST, bound);
    }

    public static Target atMost(double bound, String name, double ratio) {
        return new Target(name, ratio, Relation.AT_MOST, bound);
    }

    public static Target below(double bound, String name, double ratio) {
        return new Target(name, ratio, Relation.BELOW, bound);
    }

    /** A ratio to zero comes from a broken measurement, and meets nothing. */
    public boolean isMet() {
        return Double.isFinite(ratio)
                && switch (relation) {
                    case AT_LEAST -> ratio >= bound;
                    case AT_MOST -> ratio <= bound;
                    case BELOW -> ratio < bound;
                };
    }

    /** 1 if the ratio is at its bound, more if it is better, and 0 if the measurement broke. */
    double attainment() {
        double share = relation == Relation.AT_LEAST ? ratio / bound : bound / ratio;
        return Double.isFinite(share) ? share : 0;
    }

    String line() {
        return "  %-62s %6s  %2s %-5s %s"
                .formatted(name, shownRatio(), relation.sign, Figure.format(bound), isMet() ? "met" : "NOT MET");
    }

    /** Rounded so that it never seems to contradict {@link #isMet}. */
    String shownRatio() {
        RoundingMode mode = relation == Relation.AT_MOST ? RoundingMode.CEILING : RoundingMode.FLOOR;
        return Double.isFinite(ratio)
                ? BigDecimal.valueOf(ratio).setScale(2, mode).toPlainString()
                : "none";
    }
}
