package dev.cordon.console.web;

import dev.cordon.console.desk.Typed;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A request, whichever server took it.
 *
 * @param base where the dashboard is mounted, with no closing slash
 * @param path what follows the base
 * @param fields of the query and the form
 * @param localAddress where the connection arrived
 * @param hiddenFields what the application around the dashboard wants in every form
 */
public record Request(
        String method,
        String base,
        String path,
        Map<String, String> fields,
        Function<String, Optional<String>> headers,
        String localAddress,
        boolean secure,
        Map<String, String> hiddenFields) {

    Optional<String> header(String name) {
        return headers.apply(name);
    }

    /** A blank field counts as absent, since that is how a form sends one that was left alone. */
    Optional<String> field(String name) {
        return Optional.ofNullable(fields.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    /** With any space around it, which is part of a name or a key. */
    Optional<String> exact(String name) {
        return Optional.ofNullable(fields.get(name)).filter(value -> !value.isEmpty());
    }

    String required(String name) {
        return exact(name)
                .orElseThrow(() -> new IllegalArgumentException("The field \"%s\" is missing.".formatted(name)));
    }

    long number(String name, long fallback) {
        return field(name).map(Typed::id).orElse(fallback);
    }

    Optional<String> cookie(String name) {
        return header("Cookie").stream()
                .flatMap(cookies -> Stream.of(cookies.split(";")))
                .map(String::strip)
                .filter(cookie -> cookie.startsWith(name + "="))
                .map(cookie -> cookie.substring(name.length() + 1))
                .findFirst();
    }

    /** The value of a {@code Set-Cookie} header. */
    String setCookie(String name, String value) {
        return "%s=%s; Path=%s/; HttpOnly; SameSite=Lax%s".formatted(name, value, base, secure ? "; Secure" : "");
    }
}
