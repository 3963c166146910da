package dev.cordon.console.web.http;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** An HTTP response, for either the JDK's server or a servlet container. */
public record DashboardResponse(int status, List<Map.Entry<String, String>> headers, String body) {
    private static final String CONTENT_SECURITY_POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
                    + "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

    public static DashboardResponse of(int status, String type, String body) {
        return new DashboardResponse(status, List.of(), body)
                .withHeader("Content-Type", type + "; charset=utf-8")
                .withHeader("Content-Security-Policy", CONTENT_SECURITY_POLICY)
                .withHeader("X-Content-Type-Options", "nosniff")
                .withHeader("Referrer-Policy", "same-origin");
    }

    public static DashboardResponse text(int status, String body) {
        return of(status, "text/plain", body + "\n").uncached();
    }

    public DashboardResponse uncached() {
        return withHeader("Cache-Control", "no-store");
    }

    public DashboardResponse withHeader(String header, String value) {
        return new DashboardResponse(
                status,
                Stream.concat(headers.stream(), Stream.of(Map.entry(header, value)))
                        .toList(),
                body);
    }
}
