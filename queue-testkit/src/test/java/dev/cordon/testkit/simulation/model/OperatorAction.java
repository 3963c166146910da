package dev.cordon.testkit.simulation.model;

/** A change that the simulated operator makes. */
public enum OperatorAction {
    CANCEL,
    RETRY,
    RELEASE,
    POSTPONE,
    DELETE,
    PAUSE_KIND,
    PAUSE_QUEUE,
    RELEASE_KIND,
    PAUSE_SCHEDULE,
    TRIGGER_SCHEDULE,
    CANCEL_BATCH,
    SIGNAL,
    RETRY_FROM,
    REPLACE
}
