package dev.cordon.examples.demo;

import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.regex.Pattern;

/** The demo's output. Text passes through {@link #printable}, so no content of a site can control the terminal. */
final class Screen {
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");
    private static final Duration PIPED_PROGRESS_INTERVAL = Duration.ofSeconds(3);
    private static final String ERASE_LINE = "\r\033[K";
    private static final String WRAP_OFF = "\033[?7l";
    private static final String WRAP_ON = "\033[?7h";

    enum Tone {
        PLAIN("0"),
        STRONG("1"),
        FAINT("2"),
        BAD("1;31"),
        GOOD("1;32"),
        WARY("1;33");

        private final String code;

        Tone(String code) {
            this.code = code;
        }
    }

    private final PrintStream out;
    private final boolean terminal;
    private final boolean colour;
    private final Instant start = Instant.now();
    private Instant lastProgressAt = start;
    private String lastProgress = "";

    Screen(PrintStream out, boolean terminal) {
        this.out = out;
        this.terminal = terminal;
        this.colour = terminal && System.getenv().getOrDefault("NO_COLOR", "").isEmpty();
    }

    static String printable(String text) {
        return UNPRINTABLE.matcher(text).replaceAll("?");
    }

    static String megabytes(long bytes) {
        return String.format(Locale.ROOT, "%.3g MB", bytes / 1e6);
    }

    static String count(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }

    void heading(String text) {
        print("");
        print(paint(Tone.STRONG, text));
    }

    void say(String text) {
        print(printable(text));
    }

    /** Prints a result that has been checked. */
    void confirm(String text) {
        print(paint(Tone.GOOD, "  ok  ") + printable(text));
    }

    void event(Instant at, Tone tone, String label, String text) {
        print(line(at, tone, label, text));
    }

    /**
     * A terminal keeps one line up to date, with the detail. A pipe gets a line every few seconds, if the text has
     * changed.
     */
    void progress(String text, String detail) {
        Instant now = Instant.now();
        if (terminal) {
            out.print(ERASE_LINE + WRAP_OFF + line(now, Tone.FAINT, "progress", text + "  " + detail) + WRAP_ON);
            out.flush();
        } else if (!text.equals(lastProgress) && now.isAfter(lastProgressAt.plus(PIPED_PROGRESS_INTERVAL))) {
            event(now, Tone.FAINT, "progress", text);
            lastProgress = text;
            lastProgressAt = now;
        }
    }

    void clearProgress() {
        if (terminal) {
            out.print(ERASE_LINE);
            out.flush();
        }
    }

    private void print(String line) {
        clearProgress();
        out.println(line);
    }

    private String line(Instant at, Tone tone, String label, String text) {
        String time = String.format(
                Locale.ROOT, "%6.1fs  ", Duration.between(start, at).toMillis() / 1000.0);
        return paint(Tone.FAINT, time) + paint(tone, "%-12s".formatted(label)) + printable(text);
    }

    private String paint(Tone tone, String text) {
        return colour ? "\033[" + tone.code + "m" + printable(text) + "\033[0m" : printable(text);
    }
}
