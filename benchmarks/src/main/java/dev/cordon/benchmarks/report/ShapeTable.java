package dev.cordon.benchmarks.report;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the results of shapes as a Markdown table, with the one that is furthest from its target first. */
public final class ShapeTable {
    private static final String HEADER = """
            | Work | Cordon | Compared with | Ratio | Target | Share of the target |
            |---|---|---|---|---|---|
            """;

    private ShapeTable() {}

    /**
     * One figure of a shape.
     *
     * @param comparison null if the shape is compared only with peers, and they were left out
     */
    public record Row(
            String title,
            String unit,
            double value,
            @Nullable Comparison comparison) {}

    /**
     * What a figure is compared with.
     *
     * @param target named after what the figure is compared with
     */
    public record Comparison(double value, Target target) {}

    static String markdown(List<Row> rows) {
        return rows.stream()
                .sorted(comparingDouble(ShapeTable::attainment))
                .map(ShapeTable::line)
                .collect(joining("", HEADER, ""));
    }

    private static double attainment(Row row) {
        Comparison comparison = row.comparison();
        return comparison == null
                ? Double.POSITIVE_INFINITY
                : comparison.target().attainment();
    }

    private static String line(Row row) {
        String start = "| %s | %s |".formatted(row.title(), amount(row.value(), row.unit()));
        Comparison comparison = row.comparison();
        if (comparison == null) {
            return start + " | | | |\n";
        }
        Target target = comparison.target();
        return "%s %s: %s | %s | %s %s | %s%%%s |\n"
                .formatted(
                        start,
                        target.name(),
                        amount(comparison.value(), row.unit()),
                        target.shownRatio(),
                        target.relation() == Target.Relation.AT_LEAST ? "At least" : "At most",
                        BigDecimal.valueOf(target.bound()).stripTrailingZeros().toPlainString(),
                        BigDecimal.valueOf(target.attainment())
                                .movePointRight(2)
                                .setScale(0, RoundingMode.FLOOR),
                        target.isMet() ? "" : ", not met");
    }

    private static String amount(double value, String unit) {
        return Figure.format(value) + (Character.isLetter(unit.charAt(0)) ? " " : "") + unit;
    }
}
