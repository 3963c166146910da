package dev.cordon.spi.task;

import dev.cordon.spi.IsolationStore;

/** Determines how a due task is claimed. */
public enum Lane {
    /** In the order of priority, and then of becoming ready. */
    BACKLOG,
    /**
     * For a task that was claimed before: ahead of all of the backlog if it was interrupted, and otherwise ahead of the
     * backlog of its own priority.
     */
    AHEAD,
    /** Only through {@link IsolationStore}: it is a suspect. */
    ALONE
}
