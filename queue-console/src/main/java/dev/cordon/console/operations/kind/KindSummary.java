package dev.cordon.console.operations.kind;

import dev.cordon.KindStatus;
import dev.cordon.Overview;
import dev.cordon.Tally;
import dev.cordon.WorkQueue;
import dev.cordon.Workload;
import dev.cordon.console.text.Formats;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A kind, with its tasks in all queues.
 *
 * @param status empty if no worker has ever handled it
 * @param pausedNames those of its names that are paused; any one stops the tasks of all
 * @param workers the workers that handle it and are not silent
 */
public record KindSummary(
        String name,
        List<String> pausedNames,
        long workers,
        Tally ready,
        Tally running,
        Tally quarantined,
        Tally failed,
        Optional<KindStatus> status) {

    /** Returns every kind that has been handled, has tasks or is paused, by name. */
    public static List<KindSummary> all(WorkQueue queue, Overview overview) {
        Map<String, KindStatus> stored =
                queue.kinds().stream().collect(Collectors.toMap(KindStatus::name, kind -> kind));
        Map<String, List<Workload>> workloads =
                overview.workloads().stream().collect(Collectors.groupingBy(Workload::kind));
        Map<String, Long> workers = queue.workers().stream()
                .filter(worker -> !worker.silent())
                .flatMap(worker -> worker.kinds().stream())
                .collect(Collectors.groupingBy(kind -> kind, Collectors.counting()));
        Set<String> paused = Set.copyOf(queue.pauses().kinds());
        return Stream.of(stored.keySet(), workloads.keySet(), paused)
                .flatMap(Set::stream)
                .distinct()
                .sorted()
                .map(name -> {
                    List<Workload> work = workloads.getOrDefault(name, List.of());
                    Optional<KindStatus> status = Optional.ofNullable(stored.get(name));
                    return new KindSummary(
                            name,
                            Stream.concat(Stream.of(name), status.stream().flatMap(kind -> kind.otherNames().stream()))
                                    .filter(paused::contains)
                                    .toList(),
                            workers.getOrDefault(name, 0L),
                            total(work, Workload::ready),
                            total(work, Workload::running),
                            total(work, Workload::quarantined),
                            total(work, Workload::failed),
                            status);
                })
                .toList();
    }

    private static Tally total(List<Workload> work, Function<Workload, Tally> counter) {
        return work.stream().map(counter).reduce(Tally.NONE, Tally::plus);
    }

    /** Whether it is on trial or held. */
    public boolean canBeReleased() {
        return status.filter(kind -> kind.state() != KindStatus.State.OPEN).isPresent();
    }

    /** Returns the words for its state, such as "paused" and "no worker". */
    public List<String> labels() {
        List<String> labels = new ArrayList<>();
        if (!pausedNames.isEmpty()) {
            labels.add("paused");
        }
        if (canBeReleased()) {
            labels.add(Formats.label(status.orElseThrow().state()));
        }
        if (workers == 0) {
            labels.add("no worker");
        }
        if (status.filter(kind -> !kind.disagreements().isEmpty()).isPresent()) {
            labels.add("workers disagree");
        }
        return labels.isEmpty() ? List.of("open") : labels;
    }
}
