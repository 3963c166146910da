package dev.cordon.testkit;

import dev.cordon.testkit.clock.SimulatedProcess;
import dev.cordon.testkit.queue.ScriptedRunSimulator;

/**
 * The death of a worker's process, in a {@link TestQueue}.
 *
 * <pre>{@code
 * test.worker().handle(FETCH, (fetch, run) -> Crash.now()).start();
 * }</pre>
 */
public final class Crash extends Error {

    private Crash() {
        super("Crash.now() was called. It kills only the workers of a TestQueue; to any other this is a failure.");
    }

    /**
     * Kills the process that runs this handler, as a full heap or {@code kill -9} would. No failure is recorded, all the
     * tasks that it owns are interrupted, and a new worker starts a second later. Catching what this throws changes none
     * of that.
     *
     * @return never; the type lets a method say {@code throw Crash.now()}
     */
    public static Crash now() {
        ScriptedRunSimulator.currentProcess().ifPresent(SimulatedProcess::kill);
        throw new Crash();
    }

    /** Keeps a {@code catch} or {@code finally} block from doing what a dead process could not. */
    static void throwIfCrashed() {
        if (ScriptedRunSimulator.currentProcess()
                .filter(SimulatedProcess::isDead)
                .isPresent()) {
            throw new Crash();
        }
    }
}
