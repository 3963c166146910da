package dev.cordon.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.cordon.WorkQueue;
import dev.cordon.console.desk.Words;
import dev.cordon.micrometer.MicrometerMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/**
 * The dashboard on a server of its own, with the queue's gauges at {@code /metrics}. It needs
 * {@code micrometer-registry-prometheus}. Closing it leaves the queue open.
 */
public final class DashboardServer implements AutoCloseable {
    private static final int THREADS = 8;
    private static final int MAX_FORM_BYTES = 2 << 20;

    private final HttpServer server;
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    private final MicrometerMetrics metrics;
    private final Dashboard dashboard;

    private DashboardServer(HttpServer server, WorkQueue queue, DashboardOptions options) {
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        this.server = server;
        this.metrics = new MicrometerMetrics(registry);
        metrics.opened(queue);
        this.dashboard = new Dashboard(
                queue,
                options,
                Map.of(
                        "/metrics",
                        () -> Response.of(200, "text/plain; version=0.0.4", registry.scrape())
                                .uncached()));
    }

    /** Starts to listen, if the address passes the {@linkplain #check check}. */
    public static DashboardServer start(WorkQueue queue, InetSocketAddress address, DashboardOptions options)
            throws IOException {
        check(address, options);
        DashboardServer started = new DashboardServer(HttpServer.create(address, 0), queue, options);
        started.server.setExecutor(started.threads);
        started.server.createContext("/", started::exchange);
        started.server.start();
        return started;
    }

    /** Refuses any address but loopback, unless there is a password. */
    public static void check(InetSocketAddress address, DashboardOptions options) {
        if (address.isUnresolved()) {
            throw new IllegalArgumentException(
                    "There is no address %s.".formatted(Words.quoted(address.getHostString())));
        }
        if (!address.getAddress().isLoopbackAddress() && options.password() == null) {
            throw new IllegalArgumentException(("On %s, other machines could read and change every task. "
                            + "Set CORDON_DASHBOARD_PASSWORD or --password-file, or stay on loopback.")
                    .formatted(address.getHostString()));
        }
    }

    /** Where a browser on this machine finds it. */
    public URI uri() {
        InetAddress address = server.getAddress().getAddress();
        String literal =
                address instanceof Inet6Address ? "[" + address.getHostAddress() + "]" : address.getHostAddress();
        return URI.create("http://%s:%s/"
                .formatted(
                        address.isAnyLocalAddress() ? "localhost" : literal,
                        server.getAddress().getPort()));
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
        dashboard.close();
        metrics.closed();
    }

    private void exchange(HttpExchange exchange) throws IOException {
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
