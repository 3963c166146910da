package dev.cordon.testkit.simulation.check;

import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.GroundTruth.RunRecord;
import dev.cordon.testkit.simulation.model.ProcessRecord;
import dev.cordon.testkit.simulation.model.SimulatedJob;
import java.util.List;
import java.util.stream.Stream;

/** Checks that a worker's runs stay within its concurrency and, apart from one task, within its limit on bytes. */
final class BoundedMemory extends Checker {
    BoundedMemory(GroundTruth truth) {
        super(truth, "Bounded memory");
    }

    @Override
    public void starting(RunRecord run) {
        ProcessRecord.Settings settings = run.worker.settings;
        List<SimulatedJob> beside = run.worker
                .machine
                .running()
                .filter(other -> other.worker.equals(run.worker)
                        && !truth.mayBeGivenUp(other)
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
                .mapToInt(SimulatedJob::padding)
                .sum();
        require(
                bytes <= settings.maxHeldBytes() / 2 + SimulatedJob.MAX_PADDING,
                "%s runs %s bytes.",
                run.worker,
                bytes);
    }
}
