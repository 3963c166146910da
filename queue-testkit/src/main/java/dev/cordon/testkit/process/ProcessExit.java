package dev.cordon.testkit.process;

/** Waits for a process to exit. */
public final class ProcessExit {
    private ProcessExit() {}

    /**
     * The exit code of a process that is certain to end. An interrupt is kept for the caller but does not cut the wait
     * short, so that a test that timed out still cleans up. {@code onExit().join()} would need a free thread in the
     * common pool.
     */
    public static int await(Process process) {
        boolean interrupted = false;
        while (process.isAlive()) {
            try {
                process.waitFor();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return process.exitValue();
    }
}
