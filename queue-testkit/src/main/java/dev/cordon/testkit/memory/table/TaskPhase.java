package dev.cordon.testkit.memory.table;

/** Where a task is. */
public enum TaskPhase {
    /** Due, and in line for its turn. */
    READY,
    /** Not due yet, interrupted or handed back. */
    WAITING,
    RUNNING,
    ENDED
}
