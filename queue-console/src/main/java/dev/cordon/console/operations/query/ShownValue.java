package dev.cordon.console.operations.query;

import dev.cordon.RawPayload;
import dev.cordon.console.text.Formats;
import dev.cordon.console.text.JsonText;
import java.util.Arrays;

/**
 * A payload, a step's value or a result, or the first bytes of one.
 *
 * @param bytes the size of all of it
 */
public record ShownValue(RawPayload start, int bytes) {
    public static ShownValue of(RawPayload whole, int maxBytes) {
        return new ShownValue(
                RawPayload.of(Arrays.copyOf(whole.bytes(), Math.min(whole.size(), maxBytes))), whole.size());
    }

    public boolean isTruncated() {
        return start.size() < bytes;
    }

    /** Returns it with unprintable characters escaped, and indented if it is complete JSON. */
    public String text() {
        return Formats.multiline(
                isTruncated() ? start.text() : JsonText.indented(start).orElseGet(start::text));
    }
}
