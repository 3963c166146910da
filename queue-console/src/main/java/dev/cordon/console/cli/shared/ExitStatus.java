package dev.cordon.console.cli.shared;

/** The exit codes of the command line. */
public final class ExitStatus {
    public static final int OK = 0;

    /** The command ran, and found an unhealthy queue or could not make the whole change. */
    public static final int PROBLEM = 1;

    /** The input is invalid, or the queue could not be read or written. */
    public static final int ERROR = 2;

    private ExitStatus() {}
}
