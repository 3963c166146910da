package dev.cordon.testkit.simulation;

import dev.cordon.testkit.simulation.Facts.Life;
import dev.cordon.testkit.simulation.Facts.Turn;
import dev.cordon.testkit.stage.StageProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One process, from its start to its end, and the state of its network. */
final class Machine {
    /** Of one worker. */
    record Settings(int concurrency, long maxHeldBytes, Duration isolationLimit) {}

    /** The last claim of a task in this process. */
    record Grant(Life worker, boolean suspect) {}

    final StageProcess process;
    final Map<Long, Grant> grants = new HashMap<>();
    final List<Turn> runs = new ArrayList<>();

    /** Until when a fault of its own, or the lack of memory, keeps it from beating. Null if none ever has. */
    Duration disturbedUntil;

    Duration thawedAt = Duration.ZERO;
    Duration reservedAt = Duration.ZERO;
    int callsHeld;
    boolean cutOff;
    boolean stopping;
    Network.Trap trap;

    Machine(StageProcess process) {
        this.process = process;
    }

    Stream<Turn> underWay() {
        runs.removeIf(run -> run.over);
        return runs.stream().filter(Turn::isUnderWay);
    }

    void disturb(Duration until) {
        disturbedUntil = disturbedUntil == null || until.compareTo(disturbedUntil) > 0 ? until : disturbedUntil;
    }

    @Override
    public String toString() {
        return "process " + process.pid();
    }
}
