package dev.cordon.console.desk;

import dev.cordon.Overview;
import dev.cordon.Tally;
import dev.cordon.Workload;
import java.util.Optional;
import java.util.function.Function;

/** Sums over the workloads of an overview. */
public final class Totals {
    private Totals() {}

    public static Tally of(Overview overview, Function<Workload, Tally> part) {
        return overview.workloads().stream().map(part).reduce(Tally.NONE, Tally::plus);
    }

    /** Such as "paused" or "no worker", unless nothing keeps its tasks from starting. */
    public static Optional<String> hindrance(Overview overview, Workload work) {
        if (work.paused()) {
            return Optional.of("paused");
        }
        return overview.troubledKinds().stream()
                .filter(kind -> kind.name().equals(work.kind()))
                .map(kind -> Words.word(kind.state()))
                .findAny()
                .or(() -> Optional.of("no worker")
                        .filter(unused -> work.workers() == 0 && work.ready().tasks() > 0));
    }
}
