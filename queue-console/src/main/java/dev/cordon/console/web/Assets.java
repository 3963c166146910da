package dev.cordon.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** The style sheet, the script and the icon. Their addresses hold a digest, so browsers can keep them for good. */
final class Assets {
    private static final Map<String, String> TYPES =
            Map.of("console.css", "text/css", "console.js", "text/javascript", "icon.svg", "image/svg+xml");

    static final Map<String, Response> ALL = TYPES.keySet().stream()
            .collect(Collectors.toUnmodifiableMap(
                    name -> "/assets/" + name,
                    name -> Response.of(200, Objects.requireNonNull(TYPES.get(name)), read(name))
                            .with("Cache-Control", "private, max-age=31536000, immutable")));

    static final String VERSION = Integer.toHexString(ALL.hashCode());

    private Assets() {}

    private static String read(String name) {
        try (InputStream in = Objects.requireNonNull(Assets.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
