package dev.cordon.benchmarks.shape;

/** What a round does with its tasks, and the figure that it gives. */
public enum Measure {
    /** One worker runs a backlog. */
    DRAIN("/s"),
    /** The same, while a producer enqueues four fifths of the tasks as fast as it can. */
    DRAIN_WHILE_ENQUEUEING("/s"),
    /** Threads of the worker call a workflow of DBOS, with no queue. */
    DIRECT_CALLS("/s"),
    /** 8 threads signal waiting tasks, one in a call, until the database shows that all have ended. */
    SIGNAL("/s"),
    /** One thread makes calls of 1,000. */
    BULK_ENQUEUE("/s"),
    /** 8 threads make calls of one. */
    SINGLE_ENQUEUE("/s"),
    /** One call cancels a backlog. */
    CANCEL("/s"),
    /** 24 threads commit one row each, with no queue. */
    BARE_TRANSACTIONS("/s"),
    /** The time from before each enqueue call to the handler of an idle worker, with 15 to 45 ms between tasks. */
    PICKUP("ms"),
    /** The median time of a call to a sandbox whose child is running, from one thread. */
    SANDBOX_CALL("ms"),
    /** The median time from killing a sandbox's only child until the next call has returned. */
    CHILD_REPLACEMENT("ms"),
    /** The percentage of a burst of tasks that the busiest of four idle worker processes runs. */
    LARGEST_SHARE("%");

    private final String unit;

    Measure(String unit) {
        this.unit = unit;
    }

    public String unit() {
        return unit;
    }

    /** More is better for a rate, and less for the others. */
    public boolean isRate() {
        return unit.equals("/s");
    }
}
