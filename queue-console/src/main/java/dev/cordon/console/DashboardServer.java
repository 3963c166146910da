package dev.cordon.console;

import com.sun.net.httpserver.HttpServer;
import dev.cordon.WorkQueue;
import dev.cordon.console.web.Dashboard;
import dev.cordon.console.web.http.DashboardRequest;
import dev.cordon.console.web.http.DashboardResponse;
import dev.cordon.console.web.http.SecretLink;
import dev.cordon.micrometer.MicrometerMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Serves the dashboard from its own HTTP server, with the queue's gauges at {@code /metrics}. It needs
 * {@code micrometer-registry-prometheus}. Closing it leaves the queue open.
 */
public final class DashboardServer implements AutoCloseable {
    private static final int THREADS = 8;
    private static final String METRICS = "/metrics";

    private final HttpServer server;
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    private final MicrometerMetrics metrics;
    private final Dashboard dashboard;
    private final @Nullable SecretLink secretLink;

    private DashboardServer(HttpServer server, WorkQueue queue, DashboardOptions options) {
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        this.server = server;
        this.secretLink =
                options.secretLink && options.settings.password() == null ? new SecretLink(Set.of(METRICS)) : null;
        this.metrics = new MicrometerMetrics(registry);
        metrics.opened(queue);
        this.dashboard = new Dashboard(
                queue,
                options.settings,
                Map.of(
                        METRICS,
                        () -> DashboardResponse.of(200, "text/plain; version=0.0.4", registry.scrape())
                                .uncached()));
    }

    /**
     * Starts a server that listens on the address.
     *
     * @throws IllegalArgumentException if the address is not loopback and the options have no password
     */
    public static DashboardServer start(WorkQueue queue, InetSocketAddress address, DashboardOptions options)
            throws IOException {
        options.settings.requireSafeOn(address);
        DashboardServer started = new DashboardServer(HttpServer.create(address, 0), queue, options);
        started.server.setExecutor(started.threads);
        started.server.createContext("/", new ExchangeHandler(started::handle));
        started.server.start();
        return started;
    }

    private DashboardResponse handle(DashboardRequest request) {
        return secretLink == null ? dashboard.handle(request) : secretLink.handle(request, dashboard::handle);
    }

    /**
     * Returns the dashboard's URL for a browser on this machine. By default it contains a {@linkplain
     * DashboardOptions#secretLink secret}, which is valid until the server is closed.
     */
    public URI uri() {
        InetAddress address = server.getAddress().getAddress();
        String literal =
                address instanceof Inet6Address ? "[" + address.getHostAddress() + "]" : address.getHostAddress();
        return URI.create("http://%s:%s%s"
                .formatted(
                        address.isAnyLocalAddress() ? "localhost" : literal,
                        server.getAddress().getPort(),
                        secretLink == null ? "/" : secretLink.link()));
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
        dashboard.close();
        metrics.closed();
    }
}
