package dev.cordon.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cordon.console.web.http.DashboardResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Serves the style sheet, the script and the icon. Their URLs contain a hash of their content, so browsers can cache
 * them indefinitely.
 */
final class StaticAssets {
    private static final Map<String, String> TYPES = Map.of(
            "console.css",
            "text/css",
            "task.css",
            "text/css",
            "kind.css",
            "text/css",
            "console.js",
            "text/javascript",
            "icon.svg",
            "image/svg+xml");

    static final Map<String, DashboardResponse> ALL = TYPES.keySet().stream()
            .collect(Collectors.toUnmodifiableMap(
                    name -> "/assets/" + name,
                    name -> DashboardResponse.of(200, Objects.requireNonNull(TYPES.get(name)), read(name))
                            .withHeader("Cache-Control", "private, max-age=31536000, immutable")));

    static final String VERSION = Integer.toHexString(ALL.hashCode());

    private StaticAssets() {}

    private static String read(String name) {
        try (InputStream in = Objects.requireNonNull(StaticAssets.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
