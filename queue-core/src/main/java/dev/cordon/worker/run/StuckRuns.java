package dev.cordon.worker.run;

import dev.cordon.KeyOrder;
import dev.cordon.Limits;
import dev.cordon.TaskKind;
import dev.cordon.worker.loop.EventDispatcher;
import dev.cordon.worker.loop.WorkerEvent;
import dev.cordon.worker.state.WorkerHealth;
import dev.cordon.worker.state.WorkerSettings;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Tracks the runs that have ignored their stop for so long that the worker has given up on them. A thread cannot be ended from
 * outside, so each keeps its thread, and another takes its slot. Too many of them leave the JVM of no use, and even one can block a kind that has limits.
 */
public final class StuckRuns {
    /** A worker goes on with as many stuck runs as it has slots, and at least with this many. */
    private static final int FEWEST_TOLERATED = 8;

    private final Map<String, Runner> runners;
    private final Slots slots;
    private final WorkerHealth health;
    private final EventDispatcher events;
    private final long tolerated;
    private final Set<Execution> runs = new LinkedHashSet<>();

    public StuckRuns(
            WorkerSettings settings,
            Map<String, Runner> runners,
            Slots slots,
            WorkerHealth health,
            EventDispatcher events) {
        this.runners = runners;
        this.slots = slots;
        this.health = health;
        this.events = events;
        this.tolerated = Math.max(
                FEWEST_TOLERATED,
                settings.queues().values().stream().mapToLong(count -> count).sum());
    }

    /** The lock makes a run appear in {@link #all} together with its outcome. */
    void giveUp(Execution run) {
        synchronized (this) {
            if (!run.giveUp()) {
                return;
            }
            add(run);
            SharedCall call = run.call();
            if (call != null) {
                call.runs().stream().filter(Execution::giveUp).forEach(this::add);
            }
        }
        update();
        Objects.requireNonNull(runners.get(run.task().queue())).replaceThread();
    }

    private void add(Execution run) {
        runs.add(run);
        slots.countStuck(run, 1);
    }

    /** Forgets those whose threads have returned, and decides whether the worker may go on. */
    void update() {
        List<Execution> left;
        synchronized (this) {
            for (Execution run : List.copyOf(runs)) {
                if (run.hasReturned()) {
                    runs.remove(run);
                    slots.countStuck(run, -1);
                    events.report(WorkerEvent.STUCK_RUN_RETURNED);
                }
            }
            left = List.copyOf(runs);
        }
        long threads = left.stream()
                .map(run -> Objects.<Object>requireNonNullElse(run.call(), run))
                .distinct()
                .count();
        slots.suspend(threads > tolerated);
        health.setRestartReason(WorkerHealth.RestartCause.STUCK_RUNS, restartReason(left, threads));
    }

    private Optional<String> restartReason(List<Execution> stuck, long threads) {
        if (threads > tolerated) {
            return Optional.of("%s runs ignore being told to stop, so the worker takes no work.".formatted(threads));
        }
        return stuck.stream()
                .filter(run -> limitsRunning(run.binding().kind()))
                .findFirst()
                .map(run -> "Task %s ignores being told to stop, and keeps its place under the limits of \"%s\"."
                        .formatted(run.taskId(), run.task().kind()))
                .or(() -> stuck.stream()
                        .filter(Execution::sharesItsCall)
                        .findFirst()
                        .map(run ->
                                "A call for several tasks of \"%s\" ignores being told to stop, and none of them can run until it ends."
                                        .formatted(run.task().kind())));
    }

    private static boolean limitsRunning(TaskKind<?> kind) {
        Limits limits = kind.limits();
        return kind.maxRunningPerWorker().isPresent()
                || limits.maxRunning().isPresent()
                || limits.maxRunningPerKey().isPresent()
                || limits.order() != KeyOrder.ANY;
    }

    public synchronized List<Execution> all() {
        return List.copyOf(runs);
    }
}
