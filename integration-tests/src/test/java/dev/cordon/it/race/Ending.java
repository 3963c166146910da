package dev.cordon.it.race;

/** How a handler ends its run. */
enum Ending {
    RETURN,
    FAIL,
    FAIL_FOR_GOOD,
    SNOOZE,
    /** Calls {@code complete()} in a transaction, perhaps beside other calls, and commits. */
    COMPLETE,
    /** The same, but the transaction rolls back. */
    ROLL_BACK;

    boolean isSuccess() {
        return this == RETURN || this == COMPLETE;
    }
}
