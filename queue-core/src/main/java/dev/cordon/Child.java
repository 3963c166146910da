package dev.cordon;

/** A child task that has ended, as its parent sees it. What it tells does not depend on the retention of the child's kind. */
public interface Child {
    long id();

    String kind();

    /** A child that was deleted without having succeeded counts as cancelled. */
    TaskState state();

    default boolean succeeded() {
        return state() == TaskState.SUCCEEDED;
    }

    /**
     * Decodes what its handler returned.
     *
     * @throws PermanentFailure if it did not succeed, or has no result
     */
    <R> R result(ResultKind<?, R> kind);
}
