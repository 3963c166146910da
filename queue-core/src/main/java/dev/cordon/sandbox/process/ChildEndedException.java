package dev.cordon.sandbox.process;

import dev.cordon.util.Printable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A child ended, or had to be killed, before it answered. The message says how, to follow "The child JVM". */
public final class ChildEndedException extends Exception {
    // How HotSpot exits under ExitOnOutOfMemoryError, and what it prints after a crash.
    private static final int OUT_OF_MEMORY_EXIT = 3;
    private static final Pattern OUT_OF_MEMORY = Pattern.compile("Terminating due to (java.lang.OutOfMemoryError.*)");
    private static final String CRASH = "# A fatal error has been detected by the Java Runtime Environment";

    private static final int SIGABRT_EXIT = 134;
    private static final int SIGKILL_EXIT = 137;

    private final @Nullable String outOfMemoryError;
    private final String output;

    ChildEndedException(String how, @Nullable String outOfMemoryError, String output) {
        super(how);
        this.outOfMemoryError = outOfMemoryError;
        this.output = output;
    }

    static ChildEndedException ofExit(int exitCode, String output) {
        Matcher error = OUT_OF_MEMORY.matcher(output);
        if (exitCode == OUT_OF_MEMORY_EXIT && error.find()) {
            return ofOutOfMemory(error.group(1), output);
        }
        String how = "ended with exit code " + exitCode;
        if (exitCode == SIGABRT_EXIT || output.contains(CRASH)) {
            how += " (a crash in native code)";
        } else if (exitCode == SIGKILL_EXIT) {
            how += " (SIGKILL, which the system also sends when the container is out of memory)";
        }
        return new ChildEndedException(how, null, output);
    }

    static ChildEndedException ofOutOfMemory(String error, String output) {
        return new ChildEndedException("ran out of memory", Printable.line(error, 300), output);
    }

    /** The class and message of the error, on one line, or null if the child ended in another way. */
    public @Nullable String outOfMemoryError() {
        return outOfMemoryError;
    }

    public String output() {
        return output;
    }
}
