package dev.cordon.console.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cordon.console.desk.Words;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Where commands talk to people. Every line passes through {@link Words}, so no task's text can drive the terminal. */
final class Terminal {
    private static final long PROGRESS_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final InputStream in;
    private final PrintWriter out;
    private final PrintWriter err;
    private final boolean interactive;
    private OptionalLong progressAt = OptionalLong.empty();
    private boolean progressShown;

    Terminal(InputStream in, PrintWriter out, PrintWriter err, boolean interactive) {
        this.in = in;
        this.out = out;
        this.err = err;
        this.interactive = interactive;
    }

    InputStream in() {
        return in;
    }

    PrintWriter out() {
        clearProgress();
        return out;
    }

    PrintWriter err() {
        clearProgress();
        out.flush();
        return err;
    }

    boolean isInteractive() {
        return interactive;
    }

    void say(String line) {
        out().println(Words.line(line).stripTrailing());
    }

    void heading(String text) {
        say("");
        say(text);
    }

    void indented(int spaces, String text) {
        Words.block(text).lines().forEach(line -> say(" ".repeat(spaces) + line));
    }

    /** Goes to standard error, so that it never spoils JSON. */
    void warn(String line) {
        err().println(Words.line(line));
        err.flush();
    }

    boolean confirm(String question) throws IOException {
        err().print(Words.line(question) + " [y/N] ");
        err.flush();
        String answer = new BufferedReader(new InputStreamReader(in, UTF_8)).readLine();
        return answer != null && answer.strip().matches("(?i)y|yes");
    }

    /** Shown a second after the first call, and then once a second, so that quick work shows none. */
    void progress(Supplier<String> text) {
        long now = System.nanoTime();
        progressAt = OptionalLong.of(progressAt.orElse(now));
        if (now - progressAt.getAsLong() < PROGRESS_NANOS) {
            return;
        }
        progressAt = OptionalLong.of(now);
        err().print(Words.line(text.get()) + (interactive ? "" : System.lineSeparator()));
        err.flush();
        progressShown = interactive;
    }

    void flush() {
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
