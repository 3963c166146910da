package dev.cordon.sandbox.process;

import dev.cordon.util.Printable;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The limit of a JVM's heap. */
public record HeapSize(long bytes) {
    private static final Pattern SIZE = Pattern.compile("([0-9]{1,13})|([0-9]{1,9})([kmg])");

    /** Takes a size as {@code -Xmx} does. */
    public static HeapSize parse(String size) {
        Matcher parts = SIZE.matcher(size.toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "Heap size %s is not valid. Write it like 128m.".formatted(Printable.quoted(size)));
        }
        return new HeapSize(
                parts.group(1) != null
                        ? Long.parseLong(parts.group(1))
                        : Long.parseLong(parts.group(2)) << (10 * " kmg".indexOf(parts.group(3))));
    }

    public String option() {
        return "-Xmx" + bytes;
    }
}
