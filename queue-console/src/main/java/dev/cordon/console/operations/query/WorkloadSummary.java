package dev.cordon.console.operations.query;

import dev.cordon.Overview;
import dev.cordon.Tally;
import dev.cordon.TaskState;
import dev.cordon.Workload;
import dev.cordon.console.text.Formats;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives totals, names and notes from the workloads of an overview. */
public final class WorkloadSummary {
    private WorkloadSummary() {}

    public static Tally total(Overview overview, Function<Workload, Tally> counter) {
        return overview.workloads().stream().map(counter).reduce(Tally.NONE, Tally::plus);
    }

    /** Returns the accessor for a state's count. Empty if the overview does not count that state separately. */
    public static Optional<Function<Workload, Tally>> counter(TaskState state) {
        return Optional.ofNullable(
                switch (state) {
                    case READY -> Workload::ready;
                    case DELAYED -> Workload::delayed;
                    case RUNNING -> Workload::running;
                    case QUARANTINED -> Workload::quarantined;
                    case FAILED -> Workload::failed;
                    case SUCCEEDED, CANCELLED -> null;
                });
    }

    /** Counts the query's tasks in a state. Empty if the overview does not have that count. */
    public static Optional<Tally> count(Overview overview, TaskQuery query, TaskState state) {
        return counter(state)
                .filter(counter -> query.usesOnlyStateKindAndQueue())
                .map(counter -> overview.workloads().stream()
                        .filter(work -> query.kind() == null || work.kind().equals(query.kind()))
                        .filter(work -> query.queue() == null || work.queue().equals(query.queue()))
                        .map(counter)
                        .reduce(Tally.NONE, Tally::plus));
    }

    /** Returns the sorted names of the kinds or queues, including the chosen one even if it has no tasks. */
    public static List<String> names(Overview overview, Function<Workload, String> name, @Nullable String chosen) {
        return Stream.concat(overview.workloads().stream().map(name), Stream.ofNullable(chosen))
                .distinct()
                .sorted()
                .toList();
    }

    /** Returns why the workload's tasks do not start, such as "paused" or "no worker". Empty if nothing blocks them. */
    public static Optional<String> blockedReason(Overview overview, Workload work) {
        if (work.paused()) {
            return Optional.of("paused");
        }
        return overview.troubledKinds().stream()
                .filter(kind -> kind.name().equals(work.kind()))
                .map(kind -> Formats.label(kind.state()))
                .findAny()
                .or(() -> Optional.of("no worker")
                        .filter(unused -> work.workers() == 0 && work.ready().tasks() > 0));
    }
}
