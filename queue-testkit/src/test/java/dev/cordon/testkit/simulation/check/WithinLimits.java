package dev.cordon.testkit.simulation.check;

import dev.cordon.KeyOrder;
import dev.cordon.Limits;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.GroundTruth.RunRecord;
import dev.cordon.testkit.simulation.model.GroundTruth.TaskRecord;
import dev.cordon.testkit.simulation.model.ProcessRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;

/**
 * Checks each kind's limits on running tasks and on starts. It ignores only the runs of workers that were declared
 * dead.
 */
final class WithinLimits extends Checker {
    private final List<Start> starts = new ArrayList<>();

    private record Start(String kind, Optional<String> key, Instant at) {}

    WithinLimits(GroundTruth truth) {
        super(truth, "Within limits");
    }

    @Override
    public void starting(RunRecord run) {
        TaskKind<String> kind = run.task.job.kind();
        Limits limits = kind.limits();
        if (limits.equals(Limits.NONE) || run.worker.isGone()) {
            return;
        }
        List<RunRecord> beside = truth.machines.stream()
                .flatMap(ProcessRecord::running)
                .filter(other -> other.task.job.kind().equals(kind) && !other.worker.isGone())
                .toList();
        OptionalInt perKey = limits.order() == KeyOrder.ANY ? limits.maxRunningPerKey() : OptionalInt.of(1);
        below(limits.maxRunning(), beside.size(), run.task, "its kind");
        below(
                perKey,
                beside.stream()
                        .filter(other -> other.task.status.flowKey().equals(run.task.status.flowKey()))
                        .count(),
                run.task,
                "its key");
        below(
                kind.maxRunningPerWorker(),
                beside.stream().filter(other -> other.worker.equals(run.worker)).count(),
                run.task,
                "its kind on its worker");
    }

    /** A start is counted at its claim. A clock that is set back must not let it expire before a real period has passed. */
    @Override
    public void changed(Change change) {
        if (change.enters(TaskState.RUNNING)) {
            Limits limits = change.task().job.kind().limits();
            Start start = new Start(change.after().kind(), change.after().flowKey(), truth.system.steadyNow());
            limits.rateLimit().ifPresent(rate -> below(rate, start, other -> true, change.task()));
            limits.rateLimitPerKey()
                    .ifPresent(rate -> below(rate, start, other -> other.key.equals(start.key), change.task()));
            starts.add(start);
        }
    }

    private void below(OptionalInt limit, long others, TaskRecord task, String ofWhat) {
        require(others < limit.orElse(Integer.MAX_VALUE), "%s starts beside %s of %s.", task, others, ofWhat);
    }

    private void below(Limits.Rate rate, Start start, Predicate<Start> counts, TaskRecord task) {
        Instant since = start.at.minus(rate.period());
        long recent = starts.stream()
                .filter(other -> other.kind.equals(start.kind) && other.at.isAfter(since))
                .filter(counts)
                .count();
        require(recent < rate.starts(), "%s starts after %s others within %s.", task, recent, rate.period());
    }
}
