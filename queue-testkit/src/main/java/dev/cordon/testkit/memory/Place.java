package dev.cordon.testkit.memory;

/** Where a task is. */
enum Place {
    /** Due, and in line for its turn. */
    READY,
    /** Not due yet, interrupted or handed back. */
    WAITING,
    RUNNING,
    ENDED
}
