package dev.cordon.micrometer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cordon.spi.Monitor;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The fields of a trace context, stored as a query string. */
final class TraceHeaders {
    private final Map<String, String> fields = new HashMap<>();

    static TraceHeaders decode(@Nullable String trace) {
        TraceHeaders headers = new TraceHeaders();
        for (String field : trace == null ? new String[0] : trace.split("&", -1)) {
            String[] parts = field.split("=", 2);
            if (parts.length == 2) {
                headers.put(URLDecoder.decode(parts[0], UTF_8), URLDecoder.decode(parts[1], UTF_8));
            }
        }
        return headers;
    }

    /** Null if there is none. The shortest fields go first, so that large baggage is dropped before the trace id. */
    @Nullable
    String encode() {
        List<String> encoded = fields.entrySet().stream()
                .map(field ->
                        URLEncoder.encode(field.getKey(), UTF_8) + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                .sorted(Comparator.comparingInt(String::length))
                .toList();
        StringJoiner trace = new StringJoiner("&");
        for (String field : encoded) {
            if (trace.length() + field.length() < Monitor.Span.MAX_TRACE_LENGTH) {
                trace.add(field);
            }
        }
        return trace.length() == 0 ? null : trace.toString();
    }

    void put(String name, @Nullable String value) {
        if (value != null) {
            fields.put(name, value);
        }
    }

    @Nullable
    String get(String name) {
        return fields.get(name);
    }
}
