package dev.cordon.console.web;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** An answer, whichever server sends it. */
public record Response(int status, List<Map.Entry<String, String>> headers, String body) {
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
            + "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

    public static Response of(int status, String type, String body) {
        return new Response(status, List.of(), body)
                .with("Content-Type", type + "; charset=utf-8")
                .with("Content-Security-Policy", POLICY)
                .with("X-Content-Type-Options", "nosniff")
                .with("Referrer-Policy", "same-origin");
    }

    public static Response text(int status, String body) {
        return of(status, "text/plain", body + "\n").uncached();
    }

    public Response uncached() {
        return with("Cache-Control", "no-store");
    }

    Response with(String header, String value) {
        return new Response(
                status,
                Stream.concat(headers.stream(), Stream.of(Map.entry(header, value)))
                        .toList(),
                body);
    }
}
