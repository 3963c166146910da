package dev.cordon.examples.audit;

import static io.fabric8.zjsonpatch.DiffFlags.ADD_ORIGINAL_VALUE_ON_REPLACE;
import static io.fabric8.zjsonpatch.DiffFlags.OMIT_COPY_OPERATION;
import static io.fabric8.zjsonpatch.DiffFlags.OMIT_MOVE_OPERATION;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.zjsonpatch.JsonDiff;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A change to one field. A value is its JSON text or, if that is over {@value #MAX_VALUE_BYTES} bytes, the size and hash
 * of that text: {@code 2000002 bytes, sha256:9f86…}. The entry stays small, and can still be checked against a copy.
 *
 * @param path a JSON Pointer, such as {@code /products/P-17/priceInCents}
 * @param before null if the field was added
 * @param after null if the field was removed
 */
public record Change(
        String path, @Nullable String before, @Nullable String after) {
    static final int MAX_VALUE_BYTES = 512;

    static List<Change> between(JsonNode before, JsonNode after) {
        var flags = EnumSet.of(ADD_ORIGINAL_VALUE_ON_REPLACE, OMIT_MOVE_OPERATION, OMIT_COPY_OPERATION);
        return JsonDiff.asJson(before, after, flags)
                .valueStream()
                .map(Change::of)
                .toList();
    }

    private static Change of(JsonNode operation) {
        String path = operation.required("path").asText();
        String value = describe(operation.required("value"));
        return switch (operation.required("op").asText()) {
            case "add" -> new Change(path, null, value);
            case "remove" -> new Change(path, value, null);
            default -> new Change(path, describe(operation.required("fromValue")), value);
        };
    }

    private static String describe(JsonNode value) {
        String json = value.toString();
        byte[] bytes = json.getBytes(UTF_8);
        return bytes.length <= MAX_VALUE_BYTES ? json : bytes.length + " bytes, sha256:" + sha256(bytes);
    }

    private static String sha256(byte[] bytes) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JVM has SHA-256", e);
        }
    }
}
