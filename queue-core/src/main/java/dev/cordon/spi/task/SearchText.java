package dev.cordon.spi.task;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a store compares for {@link dev.cordon.TaskSelection#containing}. It puts the ASCII letters of stored text in lower case,
 * replaces each of {@code otherCases}, and then looks for any of the spellings.
 *
 * @param spellings the ways in which the text may be stored, in lower case
 * @param otherCases the other cases of the text's letters outside ASCII, each with the letter that the spellings have for it
 */
public record SearchText(List<String> spellings, Map<String, String> otherCases) {
    private static final Pattern INDENTATION = Pattern.compile("(?<=[\\[{,:])\\s+|\\s+(?=[\\]}])");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:\\\\|n|u(\\p{XDigit}{4}))");
    private static final Pattern QUOTE = Pattern.compile("(?<!\\\\)(?:\\\\\\\\)*\"");

    public static SearchText of(String text) {
        List<String> spellings = Stream.of(text, unindented(text, false), unindented(text, true))
                .flatMap(each -> Stream.of(each, unescaped(each, '\0'), unescaped(each, ' '), asAscii(each)))
                .filter(StandardCharsets.UTF_8.newEncoder()::canEncode)
                .distinct()
                .toList();
        Map<String, String> otherCases = new TreeMap<>();
        spellings.stream()
                .flatMapToInt(String::codePoints)
                .filter(letter -> letter > 127)
                .forEach(letter -> {
                    int lower = lowerCase(letter);
                    // Sigma has a second lower case, for the end of a word.
                    IntStream.of(
                                    letter,
                                    Character.toUpperCase(letter),
                                    Character.toTitleCase(letter),
                                    lower == 'σ' ? 'ς' : lower)
                            .filter(other -> other > 127 && other != lower)
                            .forEach(other -> otherCases.put(Character.toString(other), Character.toString(lower)));
                });
        return new SearchText(
                spellings.stream()
                        .map(each -> mapped(each, SearchText::lowerCase))
                        .distinct()
                        .toList(),
                otherCases);
    }

    public boolean isIn(String stored) {
        String lower = mapped(
                stored,
                letter -> letter < 128 || otherCases.containsKey(Character.toString(letter))
                        ? lowerCase(letter)
                        : letter);
        return spellings.stream().anyMatch(lower::contains);
    }

    /** Removes the white space that indenting adds to JSON. A part of a document may begin inside a string. */
    private static String unindented(String text, boolean beginsInString) {
        StringBuilder result = new StringBuilder();
        Matcher quote = QUOTE.matcher(text);
        boolean inString = beginsInString;
        for (int start = 0; start < text.length(); inString = !inString) {
            int end = quote.find() ? quote.end() : text.length();
            String part = text.substring(start, end);
            result.append(inString ? part : INDENTATION.matcher(part).replaceAll(""));
            start = end;
        }
        return result.toString();
    }

    /** Replaces the escapes of the characters from {@code first} on. JSON stores those before the space as escapes. */
    private static String unescaped(String text, char first) {
        return ESCAPE.matcher(text).replaceAll(escape -> {
            int character = escape.group(1) != null
                    ? Integer.parseInt(escape.group(1), 16)
                    : escape.group().endsWith("n") ? '\n' : -1;
            return Matcher.quoteReplacement(character >= first ? Character.toString(character) : escape.group());
        });
    }

    /** Escapes all but ASCII, as the JSON libraries of some languages do. */
    private static String asAscii(String text) {
        return text.chars()
                .mapToObj(unit -> unit < 128 ? Character.toString(unit) : String.format(Locale.ROOT, "\\u%04x", unit))
                .collect(Collectors.joining());
    }

    private static int lowerCase(int letter) {
        return Character.toLowerCase(Character.toUpperCase(letter));
    }

    private static String mapped(String text, IntUnaryOperator change) {
        int[] letters = text.codePoints().map(change).toArray();
        return new String(letters, 0, letters.length);
    }
}
