package dev.cordon.testkit.simulation.model;

import dev.cordon.testkit.clock.SimulatedProcess;
import dev.cordon.testkit.simulation.model.GroundTruth.RunRecord;
import dev.cordon.testkit.simulation.model.GroundTruth.WorkerRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Records the runs and the faults of one process, from its start to its end. */
public final class ProcessRecord {
    /** The settings of one worker. */
    public record Settings(int concurrency, long maxHeldBytes, Duration isolationLimit) {}

    /** The last claim of a task in this process. */
    public record LastClaim(WorkerRecord worker, boolean suspect) {}

    public final SimulatedProcess process;
    public final Map<Long, LastClaim> lastClaims = new HashMap<>();
    public final List<RunRecord> runs = new ArrayList<>();

    /** Until when a fault of its own, or the lack of memory, stops its heartbeats. Null if none ever has. */
    public Duration impairedUntil;

    public Duration thawedAt = Duration.ZERO;
    public final Duration startedAt;
    /** The task that it last claimed to run alone. */
    public long isolatedTask;
    /** When such a run last ended. */
    public Duration isolatedUntil;

    /** When its last blocked call began and ended. */
    public Duration blockedFrom;

    public Duration blockedUntil;
    public int blockedCalls;
    public boolean cutOff;
    public boolean stopping;

    public ProcessRecord(SimulatedProcess process, Duration startedAt) {
        this.startedAt = startedAt;
        this.process = process;
    }

    public Stream<RunRecord> running() {
        runs.removeIf(run -> run.ended);
        return runs.stream().filter(RunRecord::isRunning);
    }

    public void impairUntil(Duration until) {
        impairedUntil = impairedUntil == null || until.compareTo(impairedUntil) > 0 ? until : impairedUntil;
    }

    @Override
    public String toString() {
        return "process " + process.pid();
    }
}
