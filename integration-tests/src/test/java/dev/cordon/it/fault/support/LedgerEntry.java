package dev.cordon.it.fault.support;

import dev.cordon.Run;

/**
 * One committed write about a task.
 *
 * @param process the id of the process whose connection wrote it
 * @param run the run that it names, if it is a claim, a checkpoint or an effect
 * @param alone for an interruption, whether the task was isolated and the dead worker owned no other
 */
public record LedgerEntry(long task, Type type, String process, String run, boolean alone) {
    public enum Type {
        CLAIMED,
        CHECKPOINT,
        /** The row that a handler wrote in the transaction that completes its task. */
        EFFECT,
        SUCCEEDED,
        FAILED,
        INTERRUPTED
    }

    /**
     * A process can own a task again while a stale run of it is still going there. The counters tell the two apart, and
     * the serial number does if the id has passed to another task.
     */
    static String nameOf(DrillPayload payload, Run run) {
        return payload.serial() + "/" + (run.attempt() - 1) + "/" + run.interruptions();
    }
}
