package dev.cordon.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.cordon.console.desk.Words;
import dev.cordon.console.web.Dashboard;
import dev.cordon.console.web.Request;
import dev.cordon.console.web.Response;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Puts a dashboard behind the JDK's server. */
record ExchangeHandler(Dashboard dashboard) implements HttpHandler {
    private static final int MAX_FORM_BYTES = 2 << 20;

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Response response = answer(exchange);
            response.headers().forEach(header -> exchange.getResponseHeaders().add(header.getKey(), header.getValue()));
            byte[] body = exchange.getRequestMethod().equals("HEAD")
                    ? new byte[0]
                    : response.body().getBytes(UTF_8);
            exchange.sendResponseHeaders(response.status(), body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private Response answer(HttpExchange exchange) throws IOException {
        byte[] form = exchange.getRequestBody().readNBytes(MAX_FORM_BYTES + 1);
        if (form.length > MAX_FORM_BYTES) {
            return Response.text(
                    413,
                    "The form is over %s. Use the command line: cordon enqueue --file"
                            .formatted(Words.size(MAX_FORM_BYTES)));
        }
        Map<String, String> fields;
        try {
            fields = fields(Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), "") + "&"
                    + new String(form, UTF_8));
        } catch (IllegalArgumentException e) {
            return Response.text(400, "The form holds a % that begins no escape.");
        }
        return dashboard.handle(new Request(
                exchange.getRequestMethod(),
                "",
                exchange.getRequestURI().getPath(),
                fields,
                name -> Optional.ofNullable(exchange.getRequestHeaders().getFirst(name)),
                exchange.getLocalAddress().getAddress().getHostAddress(),
                false,
                Map.of()));
    }

    private static Map<String, String> fields(String encoded) {
        return Stream.of(encoded.split("&"))
                .map(field -> field.split("=", 2))
                .filter(pair -> pair.length == 2)
                .collect(toMap(
                        pair -> URLDecoder.decode(pair[0], UTF_8),
                        pair -> URLDecoder.decode(pair[1], UTF_8),
                        (first, second) -> first));
    }
}
