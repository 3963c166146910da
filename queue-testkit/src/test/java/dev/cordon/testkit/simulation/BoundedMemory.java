package dev.cordon.testkit.simulation;

import dev.cordon.testkit.simulation.Facts.Turn;
import java.util.List;
import java.util.stream.Stream;

/** What a worker runs at once is bounded in count, and in bytes but for one task. */
final class BoundedMemory extends Checker {
    BoundedMemory(Facts facts) {
        super(facts, "Bounded memory");
    }

    @Override
    void starting(Turn run) {
        Machine.Settings settings = run.worker.settings;
        List<Job> beside = run.worker
                .machine
                .underWay()
                .filter(other -> other.worker.equals(run.worker)
                        && other.task
                                .job
                                .kind()
                                .queue()
                                .equals(run.task.job.kind().queue()))
                .map(other -> other.task.job)
                .toList();
        require(
                beside.size() < settings.concurrency(),
                "%s runs more than %s tasks.",
                run.worker,
                settings.concurrency());
        int bytes = Stream.concat(beside.stream(), Stream.of(run.task.job))
                .mapToInt(Job::padding)
                .sum();
        require(bytes <= settings.maxHeldBytes() / 2 + Workload.MAX_PADDING, "%s holds %s bytes.", run.worker, bytes);
    }
}
