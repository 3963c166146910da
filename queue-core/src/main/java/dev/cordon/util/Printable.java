package dev.cordon.util;

import java.util.Locale;
import java.util.stream.Collectors;

/** Makes users' text safe to store, log and print: bounded, on one line, and free of control characters. */
public final class Printable {
    private Printable() {}

    public static String quoted(String text) {
        return '"' + line(text, 60) + '"';
    }

    /** The last {@code max} characters of a text, with its line breaks kept. */
    public static String lastLines(String text, int max) {
        return text.substring(Math.max(0, text.length() - max))
                .lines()
                .map(each -> line(each.replace("\t", "    "), max))
                .collect(Collectors.joining("\n"));
    }

    /** The first {@code max} code points, with everything unprintable written as an escape. */
    public static String line(String text, int max) {
        StringBuilder line = new StringBuilder();
        int index = 0;
        for (int count = 0; count < max && index < text.length(); count++) {
            int codePoint = text.codePointAt(index);
            index += Character.charCount(codePoint);
            append(line, codePoint);
        }
        return index < text.length() ? line + "..." : line.toString();
    }

    private static void append(StringBuilder line, int codePoint) {
        switch (Character.getType(codePoint)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR ->
                line.append(codePoint == '\n' ? "\\n" : String.format(Locale.ROOT, "\\u%04X", codePoint));
            default -> line.appendCodePoint(codePoint);
        }
    }
}
