package dev.cordon.console.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cordon.console.text.Formats;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * The standard streams of a command. Each line is escaped by {@link Formats}, so that a task's text cannot send control
 * sequences to the terminal.
 */
public final class Terminal {
    private static final long PROGRESS_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final InputStream in;
    private final PrintWriter out;
    private final PrintWriter err;
    private final boolean interactive;
    private OptionalLong progressAt = OptionalLong.empty();
    private boolean progressShown;

    public Terminal(InputStream in, PrintWriter out, PrintWriter err, boolean interactive) {
        this.in = in;
        this.out = out;
        this.err = err;
        this.interactive = interactive;
    }

    public InputStream in() {
        return in;
    }

    public PrintWriter out() {
        clearProgress();
        return out;
    }

    public PrintWriter err() {
        clearProgress();
        out.flush();
        return err;
    }

    public boolean isInteractive() {
        return interactive;
    }

    public void println(String line) {
        out().println(Formats.oneLine(line).stripTrailing());
    }

    public void printHeading(String text) {
        println("");
        println(text);
    }

    public void printIndented(int spaces, String text) {
        Formats.multiline(text).lines().forEach(line -> println(" ".repeat(spaces) + line));
    }

    /** Prints to standard error, so that JSON on standard output stays valid. */
    public void warn(String line) {
        err().println(Formats.oneLine(line));
        err.flush();
    }

    public boolean confirm(String question) throws IOException {
        err().print(Formats.oneLine(question) + " [y/N] ");
        err.flush();
        String answer = new BufferedReader(new InputStreamReader(in, UTF_8)).readLine();
        return answer != null && answer.strip().matches("(?i)y|yes");
    }

    /** Prints progress one second after the first call, and then once a second, so that a quick command prints none. */
    public void progress(Supplier<String> text) {
        long now = System.nanoTime();
        progressAt = OptionalLong.of(progressAt.orElse(now));
        if (now - progressAt.getAsLong() < PROGRESS_NANOS) {
            return;
        }
        progressAt = OptionalLong.of(now);
        err().print(Formats.oneLine(text.get()) + (interactive ? "" : System.lineSeparator()));
        err.flush();
        progressShown = interactive;
    }

    public void flush() {
        err().flush();
    }

    private void clearProgress() {
        if (progressShown) {
            progressShown = false;
            err.print("\r\033[K");
            err.flush();
        }
    }
}
