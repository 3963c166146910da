package dev.cordon;

/**
 * The task that a {@linkplain TaskKind#cleanUpWith clean-up task} is for.
 *
 * @param reason the events that ended it, printable and on one line
 */
public record GivenUp(long taskId, String kind, Cause cause, String reason) {
    /** What ended it. */
    public enum Cause {
        FAILED,
        /** Its {@linkplain Task#deadline deadline} passed. */
        EXPIRED,
        CANCELLED
    }
}
