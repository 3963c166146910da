package dev.cordon.benchmarks.agent;

/** One way in which tasks differ from plain ones. Each has a number, which is 0 unless it is set. */
public enum Setting {
    /** In a mixture, how many of the tasks are in this group, relative to the others. */
    SHARE,
    /** Each task is of one of this many kinds, at random. */
    KINDS,
    /** The kinds are spread over this many queues. */
    QUEUES,
    /** The kinds have names that no worker is given. */
    UNHANDLED,

    MAX_RUNNING,
    MAX_RUNNING_PER_KEY,
    STARTS_PER_SECOND,
    STRICT_ORDER,
    AT_MOST_ONCE,
    CIRCUIT_BREAKER,

    /** The tasks take this many flow keys in turn. */
    FLOW_KEYS,
    UNIQUE_KEYS,
    /** Each task has one of this many priorities, at random. */
    PRIORITIES,
    DELAY_MILLIS,
    /** The payload has this many random letters, instead of 60. */
    PAYLOAD_BYTES,

    /** Tasks are enqueued by the library's SQL function, with only their kinds and payloads. */
    THROUGH_SQL,
    /** Each task is declared as an hourly schedule, instead of being enqueued. */
    SCHEDULED,
    /** Schedules are declared on the application's connection, so that a worker has to apply them. */
    WITHIN_CONNECTION,

    SLEEP_MILLIS,
    /** The handler throws in this many attempts, each of which is retried after 1 ms. */
    FAILURES,
    CHECKPOINT,
    /** The handler passes its payload to a function in a sandbox, which returns it. */
    SANDBOXED,
    /** The handler inserts a row, and completes its task in the same transaction. */
    COMPLETE_IN_TRANSACTION,

    /** The handler runs this many empty steps. */
    STEPS,
    /** The handler returns its payload as the task's result. */
    RESULT,
    /** The handler starts this many empty children, and awaits them all. */
    CHILDREN,
    /** The handler waits for a signal. The run that begins the wait and the run that ends it each count as handled. */
    AWAITS_SIGNAL,
    /** The handler takes up to this many tasks in a call. */
    BULK_ITEMS,
    /** DBOS has no queue, and this many threads call its workflow, with a connection for each. */
    CALLERS
}
