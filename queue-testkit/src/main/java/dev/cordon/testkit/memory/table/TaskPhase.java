package dev.cordon.testkit.memory.table;

/** The part of its life that a task is in. It matches the task's table on PostgreSQL. */
public enum TaskPhase {
    /** Due, and in the backlog. */
    READY,
    /** Not due yet, interrupted or handed back. */
    WAITING,
    RUNNING,
    ENDED
}
