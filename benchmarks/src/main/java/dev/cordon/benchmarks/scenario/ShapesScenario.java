package dev.cordon.benchmarks.scenario;

import dev.cordon.benchmarks.harness.LibraryId;
import dev.cordon.benchmarks.harness.Stopwatch;
import dev.cordon.benchmarks.report.Sample;
import dev.cordon.benchmarks.report.ShapeTable;
import dev.cordon.benchmarks.report.Target;
import dev.cordon.benchmarks.shape.Baseline;
import dev.cordon.benchmarks.shape.Measure;
import dev.cordon.benchmarks.shape.Shapes;
import dev.cordon.benchmarks.shape.Trial;
import dev.cordon.benchmarks.shape.WorkShape;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Measures the chosen {@link Shapes}. A machine's speed drifts from minute to minute, so whatever a shape is compared
 * with is measured between the shape's own rounds.
 */
final class ShapesScenario {
    /** A round that ended this shortly before a shape began also counts towards its baselines. */
    private static final int RECENT_SECONDS = 8;

    /** All of the shapes should take no longer. While they are behind that pace, each has one round less. */
    private static final int BUDGET_SECONDS = 430;

    private final ScenarioContext context;
    private final Stopwatch clock = new Stopwatch();
    private final List<Round> rounds = new ArrayList<>();
    private final double roundTrip;

    private record Round(Trial trial, double endedAt, Sample values) {}

    ShapesScenario(ScenarioContext context) throws SQLException {
        this.context = context;
        this.roundTrip = context.server().roundTripSeconds(true);
    }

    void run() throws InterruptedException, SQLException {
        context.report()
                .note(String.format(
                        Locale.ROOT,
                        "A drain is timed from its first handler to its last, or to its cap. A round trip takes %.2f ms, and %.2f ms through the relay.",
                        context.server().roundTripSeconds(false) * 1e3,
                        roundTrip * 1e3));
        try (TrialRunner runner = new TrialRunner(context)) {
            for (WorkShape chosen : context.shapes()) {
                WorkShape shape = context.withPeers() ? chosen : chosen.withoutPeers();
                double began = clock.seconds();
                measure(runner, shape, roundCount(chosen));
                report(shape, began);
            }
        }
    }

    private int roundCount(WorkShape shape) {
        double share =
                (context.shapes().indexOf(shape) + 1.0) / context.shapes().size();
        boolean behind = clock.seconds() > share * BUDGET_SECONDS * Math.max(1, context.scale());
        return context.runs().orElse(behind ? Math.max(1, shape.rounds() - 1) : shape.rounds());
    }

    private void measure(TrialRunner runner, WorkShape shape, int count) throws InterruptedException, SQLException {
        for (int round = 1; round <= count; round++) {
            measure(runner, shape.trial());
            if (round == 1 || round < count) {
                for (Trial baseline : shape.baselineTrials()) {
                    measure(runner, baseline);
                }
            }
        }
    }

    private void measure(TrialRunner runner, Trial trial) throws InterruptedException, SQLException {
        Sample values = runner.measure(trial);
        rounds.add(new Round(trial, clock.seconds(), values));
    }

    private void report(WorkShape shape, double began) {
        Measure measure = shape.trial().measure();
        int[] percentiles = IntStream.concat(
                        IntStream.of(WorkShape.MEDIAN), shape.goals().stream().mapToInt(WorkShape.Goal::percentile))
                .distinct()
                .toArray();
        for (int percentile : percentiles) {
            String suffix = measure == Measure.PICKUP ? " at p" + percentile : "";
            String title = shape.title() + suffix;
            String name = shape.name() + suffix + ", " + measure.unit();
            double value = figure(name, LibraryId.CORDON.label(), shape.trial(), began, percentile);
            List<WorkShape.Goal> goals = shape.goals().stream()
                    .filter(goal -> goal.percentile() == percentile)
                    .toList();
            if (goals.isEmpty()) {
                context.report().row(new ShapeTable.Row(title, measure.unit(), value, null));
            }
            for (WorkShape.Goal goal : goals) {
                Baseline baseline = goal.baseline();
                double other = baseline instanceof Baseline.Stated stated
                        ? stated.value().applyAsDouble(roundTrip)
                        : baseline.measured().stream()
                                .mapToDouble(measured -> figure(
                                        name, measured.label(), measured.trial(), began - RECENT_SECONDS, percentile))
                                .max()
                                .orElseThrow();
                Target target = measure.isRate()
                        ? Target.atLeast(goal.factor(), baseline.label(), value / other)
                        : Target.atMost(goal.factor(), baseline.label(), value / other);
                context.report()
                        .row(new ShapeTable.Row(
                                title, measure.unit(), value, new ShapeTable.Comparison(other, target)));
            }
        }
    }

    /** Reports a percentile of all the values that a trial has given since the given time, and returns it. */
    private double figure(String name, String subject, Trial trial, double since, int percentile) {
        Sample values = new Sample(rounds.stream()
                .filter(round -> round.trial().equals(trial) && round.endedAt() > since)
                .flatMap(round -> round.values().values().stream())
                .toList());
        return trial.measure() == Measure.PICKUP
                ? context.report().figure(name, subject, values.percentile(percentile))
                : context.report().figure(name, subject, values);
    }
}
