package dev.cordon;

/**
 * A flow key in {@linkplain KeyOrder#STRICT strict order} whose ready tasks wait behind one that is quarantined or has failed.
 *
 * @param queue where the tasks behind it wait
 * @param kind the kind of those tasks
 * @param taskId the earliest task that blocks them
 * @param state {@link TaskState#QUARANTINED} or {@link TaskState#FAILED}
 */
public record BlockedKey(String queue, String kind, String flowKey, long taskId, TaskState state) {
    /** Says what to do with the blocking task. */
    public String advice() {
        return state == TaskState.FAILED ? "Retry or delete it." : "Release or cancel it.";
    }
}
