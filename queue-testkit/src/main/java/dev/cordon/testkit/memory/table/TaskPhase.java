package dev.cordon.testkit.memory.table;

/** A task's phase, which on PostgreSQL is the table that has its row. */
public enum TaskPhase {
    /** Due, and in the backlog. */
    READY,
    /** Not due yet, interrupted or handed back. */
    WAITING,
    RUNNING,
    ENDED
}
