package dev.cordon.postgres.jdbc;

import org.jspecify.annotations.Nullable;

/** Writes an array of a composite type as text, which the driver cannot do. A statement casts it to that type. */
public final class RecordArray {
    private final StringBuilder text = new StringBuilder("{");

    /** Adds one record. Its fields are numbers, booleans, strings or null. */
    public void add(@Nullable Object... fields) {
        text.append(text.length() == 1 ? "\"(" : ",\"(");
        for (int i = 0; i < fields.length; i++) {
            text.append(i == 0 ? "" : ",");
            if (fields[i] instanceof String string) {
                text.append(escape('"' + escape(string) + '"'));
            } else if (fields[i] != null) {
                text.append(fields[i]);
            }
        }
        text.append(")\"");
    }

    /** A string is quoted once for its record, and again for the array. */
    private static String escape(String string) {
        return string.replace("\\", "\\\\").replace("\"", "\\\"");
    }

    @Override
    public String toString() {
        return text + "}";
    }
}
