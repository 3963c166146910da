package dev.cordon.benchmarks.shape;

import dev.cordon.benchmarks.harness.LibraryId;
import java.util.List;
import java.util.stream.Stream;

/**
 * A trial of Cordon, and what it should reach.
 *
 * @param name what selects it on the command line
 * @param title its row in the table of results
 * @param rounds how many are measured, unless the command line says otherwise
 */
public record WorkShape(String name, String title, Trial trial, int rounds, List<Goal> goals) {
    public static final int MEDIAN = 50;

    /** The figure should be this many times the baseline's: at least for a rate, and otherwise at most. */
    public record Goal(double factor, Baseline baseline, int percentile) {}

    static WorkShape of(String name, String title, Trial trial) {
        return new WorkShape(name, title, trial, 2, List.of());
    }

    WorkShape withRounds(int count) {
        return new WorkShape(name, title, trial, count, goals);
    }

    WorkShape times(double factor, Baseline baseline) {
        return with(new Goal(factor, baseline, MEDIAN));
    }

    /** Compares with the same trial of a peer. */
    WorkShape times(double factor, LibraryId peer) {
        return timesAt(MEDIAN, factor, peer);
    }

    WorkShape timesAt(int percentile, double factor, LibraryId peer) {
        return with(new Goal(factor, new Baseline.Measured(peer.label(), trial.on(peer)), percentile));
    }

    public WorkShape withoutPeers() {
        List<Goal> kept = goals.stream()
                .filter(goal -> goal.baseline().measured().stream()
                        .allMatch(measured -> measured.trial().library() == LibraryId.CORDON))
                .toList();
        return new WorkShape(name, title, trial, rounds, kept);
    }

    /** The trials that it is compared with. */
    public List<Trial> baselineTrials() {
        return goals.stream()
                .flatMap(goal -> goal.baseline().measured().stream())
                .map(Baseline.Measured::trial)
                .distinct()
                .toList();
    }

    private WorkShape with(Goal goal) {
        return new WorkShape(
                name,
                title,
                trial,
                rounds,
                Stream.concat(goals.stream(), Stream.of(goal)).toList());
    }
}
