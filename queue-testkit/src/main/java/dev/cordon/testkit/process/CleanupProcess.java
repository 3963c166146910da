package dev.cordon.testkit.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;

/**
 * A shell that runs a cleanup script even if this JVM is killed. It waits on a pipe from this JVM, which the system
 * closes however the JVM ends.
 */
public final class CleanupProcess {
    private final Process shell;

    /** Returns once the first script has run. If that fails, the last never runs. Both get the argument as {@code $1}. */
    public CleanupProcess(String first, String last, String argument) {
        String script = "trap '' HUP INT TERM; %s && echo && { read _; %s; }".formatted(first, last.strip());
        try {
            shell = new ProcessBuilder("sh", "-c", script, "sh", argument)
                    .redirectError(Redirect.DISCARD)
                    .start();
            shell.getInputStream().read();
        } catch (IOException e) {
            throw new UncheckedIOException("This needs a POSIX system with sh.", e);
        }
    }

    /** Has the last script run now, and waits for it. */
    public void finish() {
        try {
            shell.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        ProcessExit.await(shell);
    }
}
