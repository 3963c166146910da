package dev.cordon.examples.demo;

import dev.cordon.console.DashboardOptions;
import dev.cordon.console.DashboardServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CountDownLatch;

/** The dashboard on the demo's database, which stays open when the story is over. */
final class Showing implements AutoCloseable {
    private final DashboardServer server;
    private final Stage stage;
    private final Screen screen;

    Showing(Stage stage, Screen screen) throws IOException {
        this.stage = stage;
        this.screen = screen;
        this.server = DashboardServer.start(
                stage.queue,
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                DashboardOptions.defaults().label("The demo"));
        screen.say("Watch at " + server.uri());
    }

    /** Ends only by an interrupt. */
    void stayOpen() throws InterruptedException {
        screen.heading("The dashboard stays open until Ctrl-C: " + server.uri());
        screen.say("For cordon.jar: export CORDON_URL='%s'".formatted(stage.jdbcUrl));
        new CountDownLatch(1).await();
    }

    @Override
    public void close() {
        server.close();
    }
}
