package dev.cordon.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.cordon.console.text.Formats;
import dev.cordon.console.web.http.DashboardRequest;
import dev.cordon.console.web.http.DashboardResponse;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Adapts a dashboard to the JDK's HTTP server. */
record ExchangeHandler(Function<DashboardRequest, DashboardResponse> dashboard) implements HttpHandler {
    private static final int MAX_FORM_BYTES = 2 << 20;

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            DashboardResponse response = respond(exchange);
            response.headers().forEach(header -> exchange.getResponseHeaders().add(header.getKey(), header.getValue()));
            byte[] body = exchange.getRequestMethod().equals("HEAD")
                    ? new byte[0]
                    : response.body().getBytes(UTF_8);
            exchange.sendResponseHeaders(response.status(), body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private DashboardResponse respond(HttpExchange exchange) throws IOException {
        byte[] form = exchange.getRequestBody().readNBytes(MAX_FORM_BYTES + 1);
        if (form.length > MAX_FORM_BYTES) {
            return DashboardResponse.text(
                    413,
                    "The form is over %s. Use the command line: cordon enqueue --file"
                            .formatted(Formats.size(MAX_FORM_BYTES)));
        }
        Map<String, String> fields;
        try {
            fields = fields(Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), "") + "&"
                    + new String(form, UTF_8));
        } catch (IllegalArgumentException e) {
            return DashboardResponse.text(400, "The form has a % that is not a valid escape.");
        }
        return dashboard.apply(new DashboardRequest(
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
