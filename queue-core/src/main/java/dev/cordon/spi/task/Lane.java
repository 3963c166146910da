package dev.cordon.spi.task;

import dev.cordon.spi.IsolationStore;

/** The way by which a due task reaches a worker. */
public enum Lane {
    /** In its turn. */
    BACKLOG,
    /** It has had its turn: before all of the backlog if it was interrupted, and before its own priority's if not. */
    AHEAD,
    /** Only through {@link IsolationStore}: it is a suspect. */
    ALONE
}
