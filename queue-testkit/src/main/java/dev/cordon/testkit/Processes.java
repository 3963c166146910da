package dev.cordon.testkit;

final class Processes {
    private Processes() {}

    /**
     * The exit code of a process that is certain to end. An interrupt is kept for the caller but does not cut the wait
     * short, so that a test that timed out still cleans up. {@code onExit().join()} would need a free thread in the
     * common pool.
     */
    static int awaitExit(Process process) {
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
