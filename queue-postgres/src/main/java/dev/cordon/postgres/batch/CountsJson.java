package dev.cordon.postgres.batch;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.UncheckedIOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON form of the counts that handlers add to their batches. */
public final class CountsJson {
    private static final ObjectMapper JSON = new ObjectMapper();

    private CountsJson() {}

    /** Returns null if there are none. */
    public static @Nullable String json(Map<String, Long> counts) {
        return counts.isEmpty() ? null : JSON.valueToTree(counts).toString();
    }

    static Map<String, Long> parse(String json) {
        try {
            return JSON.readerForMapOf(Long.class).readValue(json);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
