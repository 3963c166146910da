package dev.cordon.worker.lifecycle;

import dev.cordon.Finding;
import dev.cordon.WorkerNotice;
import dev.cordon.spi.worker.WorkerMetrics;
import dev.cordon.worker.process.Platform;
import dev.cordon.worker.run.CircuitBreakers;
import dev.cordon.worker.run.Execution;
import dev.cordon.worker.run.Slots;
import dev.cordon.worker.run.StuckRuns;
import dev.cordon.worker.state.CurrentIdentity;
import dev.cordon.worker.state.Identity;
import dev.cordon.worker.state.WorkerHealth;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Measures the heap and the runs, for a worker's registration and its heartbeats. */
public final class MetricsSampler implements Supplier<WorkerMetrics> {
    /** The heap counts as nearly full once it has been so at this many heartbeats in a row, despite collections. */
    private static final int FULL_HEARTBEATS = 10;

    private static final int RUNS_NAMED = 10;

    private final Platform platform;
    private final CurrentIdentity identity;
    private final Slots slots;
    private final StuckRuns stuckRuns;
    private final CircuitBreakers breakers;
    private final WorkerHealth health;
    private final Duration heartbeat;
    private int fullSamples;
    private long collectionsBefore;

    public MetricsSampler(
            Platform platform,
            CurrentIdentity identity,
            Slots slots,
            StuckRuns stuckRuns,
            CircuitBreakers breakers,
            WorkerHealth health,
            Duration heartbeat) {
        this.platform = platform;
        this.identity = identity;
        this.slots = slots;
        this.stuckRuns = stuckRuns;
        this.breakers = breakers;
        this.health = health;
        this.heartbeat = heartbeat;
    }

    @Override
    public synchronized WorkerMetrics get() {
        List<Execution> runs = slots.all();
        long heapUsed = platform.heapUsed();
        checkHeap(heapUsed, runs);
        List<Execution> givenUp = stuckRuns.all();
        long stuck = runs.stream().filter(run -> run.isStuck(heartbeat)).count() + givenUp.size();
        if (givenUp.isEmpty()) {
            health.withdraw(Finding.Type.STUCK_RUN);
        } else {
            health.notice(
                    Finding.Type.STUCK_RUN,
                    "has runs that ignore being told to stop, of tasks %s. Neither they nor their replacements start meanwhile."
                            .formatted(name(givenUp.stream())),
                    heartbeat);
        }
        Identity me = identity.get();
        return new WorkerMetrics(
                heapUsed,
                platform.heapMax(),
                (int) stuck,
                slots.withheld(),
                me == null ? List.of() : notices(me.name()));
    }

    private List<WorkerNotice> notices(String worker) {
        Stream<WorkerNotice> open = breakers.openKinds().stream()
                .map(kind -> new WorkerNotice(
                        Finding.Type.BREAKER_OPEN,
                        "Worker %s takes no tasks of kind \"%s\", because its circuit breaker is open."
                                .formatted(worker, kind),
                        Optional.of(kind)));
        return Stream.concat(health.notices(worker).stream(), open).toList();
    }

    private static String name(Stream<Execution> runs) {
        return runs.limit(RUNS_NAMED)
                .map(run -> "%s of \"%s\"".formatted(run.taskId(), run.task().kind()))
                .collect(Collectors.joining(", "));
    }

    private void checkHeap(long used, List<Execution> runs) {
        if (used <= Platform.FULL_HEAP * platform.heapMax()) {
            fullSamples = 0;
        } else if (fullSamples++ == 0) {
            collectionsBefore = platform.collections();
        } else if (fullSamples >= FULL_HEARTBEATS && platform.collections() > collectionsBefore) {
            String oldest = name(Stream.concat(stuckRuns.all().stream(), runs.stream()));
            health.notice(
                    Finding.Type.HEAP_NEARLY_FULL,
                    "has had its heap %s%% full, despite garbage collections. %s"
                            .formatted(
                                    100 * used / platform.heapMax(),
                                    oldest.isEmpty()
                                            ? "It runs no task."
                                            : "Its longest runs are those of tasks %s.".formatted(oldest)),
                    heartbeat.multipliedBy(FULL_HEARTBEATS));
        }
    }
}
