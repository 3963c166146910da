package dev.cordon.examples.demo;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** Serves a site on loopback. Each resource has one address, and its other spellings redirect there. */
final class SiteServer implements AutoCloseable {
    private static final int NO_BODY = -1;

    static {
        // Or every small response waits 40 ms for a delayed acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    private final Site site;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    SiteServer(Site site) throws IOException {
        this.site = site;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        server.createContext("/", this::serve);
        server.setExecutor(threads);
        server.start();
    }

    URI url(String path) {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + Site.href(path));
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = fileAt(exchange.getRequestURI().getPath());
            Resource resource = site.resources().get(path);
            if (resource == null) {
                exchange.sendResponseHeaders(404, NO_BODY);
            } else if (!exchange.getRequestURI().toString().equals(Site.href(path))) {
                exchange.getResponseHeaders().set("Location", Site.href(path));
                exchange.sendResponseHeaders(301, NO_BODY);
            } else {
                send(resource, exchange);
            }
        }
    }

    /** A folder stands for its index page. */
    private String fileAt(String path) {
        String folder = path.endsWith("/") ? path : path + "/";
        return Stream.of(path, folder + "index.html", folder + "index.htm")
                .filter(site.resources()::containsKey)
                .findFirst()
                .orElse(path);
    }

    private static void send(Resource resource, HttpExchange exchange) throws IOException {
        // No charset: a file's own declaration decides.
        exchange.getResponseHeaders().set("Content-Type", resource.html() ? "text/html" : "application/octet-stream");
        exchange.sendResponseHeaders(200, resource.size() == 0 ? NO_BODY : resource.size());
        var out = new BufferedOutputStream(exchange.getResponseBody(), 64 * 1024);
        resource.body().writeTo(out);
        out.flush();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
