package dev.cordon.testkit.stage;

import dev.cordon.worker.SteppedRun;

/** Plays the part of handler threads: it decides how long each run takes, and how it ends. */
public interface Director {
    void started(StageProcess process, SteppedRun run);

    /** The run was told to stop, and has not ended. */
    void interrupted(StageProcess process, SteppedRun run);
}
