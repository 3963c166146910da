package dev.cordon;

/**
 * How {@link WorkerBuilder#runUntilIdle()} ended. All counts are of the worker's kinds in the worker's queues.
 *
 * @param succeeded tasks that this worker completed
 * @param failed tasks that failed for good while it ran, on any worker
 * @param quarantined tasks left in quarantine
 * @param held tasks left because their kind is held, their kind or queue is paused, or an earlier task blocks their key
 * @param delayed tasks left because they are not due yet, or a snooze holds their key
 * @param stoppedEarly whether the worker was closed before the work ran out; only {@code succeeded} is counted then
 */
public record WorkReport(long succeeded, long failed, long quarantined, long held, long delayed, boolean stoppedEarly) {
    /** 0 if all due work succeeded, 65 if any failed, is quarantined or is held, and 75 if it was stopped early. */
    public int exitCode() {
        if (stoppedEarly) {
            return ExitCodes.UNFINISHED;
        }
        return failed + quarantined + held > 0 ? ExitCodes.NEEDS_ATTENTION : ExitCodes.DONE;
    }
}
