package dev.cordon.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * Holds a process stopped. A stopped JVM cannot notice that its parent has died, so the signals come from a shell that
 * waits on a pipe from this JVM: if this JVM dies, the process is continued, notices and halts.
 */
final class Freeze {
    private static final String SCRIPT =
            "trap '' HUP INT TERM; kill -s STOP $1 && echo && { read _; kill -s CONT $1; }";

    private final Process shell;

    /** Returns once the signal is sent, or the process turns out to have ended. */
    Freeze(long pid) {
        try {
            shell = new ProcessBuilder("sh", "-c", SCRIPT, "sh", Long.toString(pid)).start();
            shell.getInputStream().read();
        } catch (IOException e) {
            throw new UncheckedIOException("Could not freeze the process. Freezing needs a POSIX system with sh.", e);
        }
    }

    void end() {
        try {
            shell.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Processes.awaitExit(shell);
    }
}
