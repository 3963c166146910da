package dev.cordon.console.web.http;

import dev.cordon.console.text.InputParser;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * An HTTP request, from either the JDK's server or a servlet container.
 *
 * @param base where the dashboard is mounted, with no trailing slash
 * @param path the rest of the path, after the base
 * @param fields the parameters of the query string and the form
 * @param localAddress the server's address on this connection
 * @param hiddenFields the fields that the host application requires in every form
 */
public record DashboardRequest(
        String method,
        String base,
        String path,
        Map<String, String> fields,
        Function<String, Optional<String>> headers,
        String localAddress,
        boolean secure,
        Map<String, String> hiddenFields) {

    DashboardRequest at(String base, String path) {
        return new DashboardRequest(method, base, path, fields, headers, localAddress, secure, hiddenFields);
    }

    public Optional<String> header(String name) {
        return headers.apply(name);
    }

    /** Returns the stripped value. A blank field counts as absent, since a form sends an unfilled field as blank. */
    public Optional<String> field(String name) {
        return Optional.ofNullable(fields.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    /** Returns the value without stripping it, since spaces are significant in a name or a key. */
    public Optional<String> rawField(String name) {
        return Optional.ofNullable(fields.get(name)).filter(value -> !value.isEmpty());
    }

    public String required(String name) {
        return rawField(name)
                .orElseThrow(() -> new IllegalArgumentException("The field \"%s\" is missing.".formatted(name)));
    }

    public long number(String name, long fallback) {
        return field(name).map(InputParser::id).orElse(fallback);
    }

    public Optional<String> cookie(String name) {
        return header("Cookie").stream()
                .flatMap(cookies -> Stream.of(cookies.split(";")))
                .map(String::strip)
                .filter(cookie -> cookie.startsWith(name + "="))
                .map(cookie -> cookie.substring(name.length() + 1))
                .findFirst();
    }

    /** Returns the value of a {@code Set-Cookie} header. */
    public String setCookie(String name, String value) {
        return "%s=%s; Path=%s/; HttpOnly; SameSite=Lax%s".formatted(name, value, base, secure ? "; Secure" : "");
    }
}
