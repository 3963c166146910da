package dev.cordon.testkit.clock;

/** Replaces handler threads: decides how long each run takes, and how it ends. */
public interface RunSimulator {
    void started(SimulatedProcess process, SteppedRun run);

    /** The run was told to stop, and has not ended. */
    void interrupted(SimulatedProcess process, SteppedRun run);
}
