package dev.cordon.it.race;

/** What a publisher or an operator does. */
enum Action {
    ENQUEUE,
    ENQUEUE_UNIQUE,
    REPLACE,
    DEBOUNCE,
    ENQUEUE_SEVERAL,
    CANCEL,
    RETRY,
    POSTPONE,
    DELETE,
    CREATE_BATCH,
    CANCEL_BATCH,
    DECLARE_SCHEDULE,
    PAUSE_SCHEDULE,
    RESUME_SCHEDULE,
    TRIGGER_SCHEDULE,
    DELETE_SCHEDULE
}
