package dev.cordon.worker.loop;

/** Identifies a step of a worker, so that a {@link WorkerEvent} can say which steps it wakes. */
public enum StepId {
    RECORD,
    LIFECYCLE,
    DETECT_DEATHS,
    FIRE_SCHEDULES,
    PROMOTE,
    POLL,
    ISOLATE,
    CLAIM,
    TRIM_HISTORY,
    REPORT_ACTIVITY,
    END_BATCH_JOB,
    RECORD_IN_BACKGROUND,
    HEARTBEAT,
    WATCHDOG
}
