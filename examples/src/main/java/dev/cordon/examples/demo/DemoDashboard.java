package dev.cordon.examples.demo;

import dev.cordon.console.DashboardOptions;
import dev.cordon.console.DashboardServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CountDownLatch;

/** The dashboard on the demo's database, which stays open when the demo is over. */
final class DemoDashboard implements AutoCloseable {
    private final DashboardServer server;
    private final DemoConnections connections;
    private final Screen screen;

    DemoDashboard(DemoConnections connections, Screen screen) throws IOException {
        this.connections = connections;
        this.screen = screen;
        this.server = DashboardServer.start(
                connections.queue,
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                DashboardOptions.defaults().label("The demo"));
        screen.say("Watch at this link, which contains the dashboard's secret: " + server.uri());
    }

    /** Ends only by an interrupt. */
    void stayOpen() throws InterruptedException {
        screen.heading("The dashboard stays open until Ctrl-C: " + server.uri());
        screen.say("For cordon.jar: export CORDON_URL='%s'".formatted(connections.jdbcUrl));
        new CountDownLatch(1).await();
    }

    @Override
    public void close() {
        server.close();
    }
}
