package dev.cordon.spi;

/** The way by which a due task reaches a worker. */
public enum Lane {
    /** In its turn. */
    BACKLOG,
    /** Before the backlog, among other work: it has had its turn, and was interrupted or handed back. */
    AHEAD,
    /** Only through {@link Isolation}: it is a suspect. */
    ALONE
}
