package dev.cordon.util;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Reduces an error's message to what other errors of the same cause share. */
public final class MessagePattern {
    private static final String VARIES = "…";
    private static final int MAX_READ = 500;
    private static final String OPENING_QUOTES = "\"'`“‘«";
    private static final String CLOSING_QUOTES = "\"'`”’»";
    private static final String SEPARATORS = "()[]{}<>,;=\"";
    private static final String PUNCTUATION = ".:!?";

    private static final Set<String> DATE_WORDS =
            Set.of("Mon Tue Wed Thu Fri Sat Sun Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" "));
    private static final Set<String> UNITS =
            Set.of("ns ms s sec second seconds min minute minutes h d B byte bytes kB KB KiB MB MiB GB GiB".split(" "));

    /** The words after which a code, or a name from the schema, tells one cause from another. */
    private static final Set<String> BEFORE_CODE = Set.of("http", "http/1.1", "http/2", "status", "code", "sqlstate");

    private static final Set<String> BEFORE_NAME = Set.of("constraint", "relation", "step");

    private static final Pattern CODE = Pattern.compile("\\d{1,3}|\\d[\\dA-Z]{4}");
    private static final Pattern CLASS_OR_ERROR_CODE =
            Pattern.compile("[a-z][a-z\\d_.]*\\.[A-Z][\\w$]*|[A-Z][\\w$]*(?:Exception|Error)|ORA-\\d{5}");
    private static final Pattern METHOD = Pattern.compile("[\\w$.]+\\.[\\w$]+\\([\\w$., \\[\\]]*\\)");
    private static final Pattern PREFIXED_ID = Pattern.compile("[a-z]+_(?=.*[A-Z])[A-Za-z]{8,}");

    private final String line;
    private final StringBuilder pattern = new StringBuilder();
    private String lastWord = "";

    private MessagePattern(String line) {
        this.line = line;
    }

    /** Returns the first line, with one "…" for each run of ids, numbers, dates, addresses, paths and quoted texts. */
    public static String of(String message) {
        String start = message.stripLeading();
        int end = start.indexOf('\n');
        return new MessagePattern(start.substring(0, Math.min(MAX_READ, end < 0 ? start.length() : end))).read();
    }

    private String read() {
        int at = 0;
        while (at < line.length()) {
            char next = line.charAt(at);
            if (OPENING_QUOTES.indexOf(next) >= 0) {
                at = readQuoted(at);
            } else if (line.startsWith(")=(", at)) {
                // PostgreSQL writes the values of a key without quotes: Key (name)=(Ann).
                int close = line.indexOf(')', at + 1);
                pattern.append(")=(" + VARIES);
                at = close < 0 ? line.length() : close;
            } else if (endsWord(next) || PUNCTUATION.indexOf(next) >= 0) {
                pattern.append(next);
                at++;
            } else {
                at = readWord(at);
            }
        }
        return pattern.toString().strip();
    }

    private int readQuoted(int start) {
        char closing = CLOSING_QUOTES.charAt(OPENING_QUOTES.indexOf(line.charAt(start)));
        int close = start + 1;
        while (close < line.length() && !closesQuote(close, closing)) {
            close++;
        }
        int end = Math.min(close + 1, line.length());
        boolean namesCause = BEFORE_NAME.contains(lastWord)
                || METHOD.matcher(line).region(start + 1, close).matches();
        append(line.substring(start, end), !namesCause);
        return end;
    }

    /** A quote that is escaped, or is inside a word as in O'Brien, closes nothing. */
    private boolean closesQuote(int at, char closing) {
        return line.charAt(at) == closing
                && line.charAt(at - 1) != '\\'
                && (at + 1 == line.length() || !Character.isLetterOrDigit(line.charAt(at + 1)));
    }

    private int readWord(int start) {
        int end = start;
        boolean url = false;
        while (end < line.length() && (!endsWord(line.charAt(end)) || (url && line.charAt(end) == '='))) {
            url |= line.charAt(end) == '/';
            end++;
        }
        while (PUNCTUATION.indexOf(line.charAt(end - 1)) >= 0) {
            end--;
        }
        String word = line.substring(start, end);
        append(word, varies(word));
        return end;
    }

    private boolean varies(String word) {
        if (!hasDigitOrAddress(word)) {
            return DATE_WORDS.contains(word)
                    || (UNITS.contains(word) && lastWord.equals(VARIES))
                    || (word.indexOf('_') > 0 && PREFIXED_ID.matcher(word).matches());
        }
        return !BEFORE_CODE.contains(word.toLowerCase(Locale.ROOT))
                && !(BEFORE_CODE.contains(lastWord) && CODE.matcher(word).matches())
                && !CLASS_OR_ERROR_CODE.matcher(word).matches();
    }

    private static boolean hasDigitOrAddress(String word) {
        for (int at = 0; at < word.length(); at++) {
            char each = word.charAt(at);
            if (Character.isDigit(each) || ".@/\\".indexOf(each) >= 0) {
                return !word.equals("I/O");
            }
        }
        return false;
    }

    /** A list of any length becomes one mark. */
    private void append(String text, boolean varies) {
        int end = pattern.length();
        while (end > 0 && " ,".indexOf(pattern.charAt(end - 1)) >= 0) {
            end--;
        }
        if (varies && end > 0 && pattern.charAt(end - 1) == VARIES.charAt(0)) {
            pattern.setLength(end);
        } else {
            pattern.append(varies ? VARIES : text);
        }
        lastWord = varies ? VARIES : text.toLowerCase(Locale.ROOT);
    }

    private static boolean endsWord(char each) {
        return Character.isWhitespace(each) || SEPARATORS.indexOf(each) >= 0;
    }
}
