package dev.cordon.benchmarks.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RelayTest {
    private static final String LOOPBACK = "127.0.0.1";

    /** The bytes make at least 128 pieces, so delaying one after another would outlast the test's timeout. */
    @Test
    void pipelinedRequestsAreDelayedSideBySideAndArriveWholeBeforeTheEnd() throws Exception {
        Duration delay = Duration.ofMillis(500);
        byte[] sent = new byte[8 << 20];
        new Random(1).nextBytes(sent);
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getAllByName(LOOPBACK)[0]);
                Relay relay = new Relay(LOOPBACK, server.getLocalPort(), delay);
                Socket client = new Socket(server.getInetAddress(), relay.port())) {
            FutureTask<Long> echo = new FutureTask<>(() -> echoAtTheEnd(server));
            new Thread(echo).start();
            long began = System.nanoTime();

            client.getOutputStream().write(sent);
            client.shutdownOutput();

            assertThat(client.getInputStream().readAllBytes()).isEqualTo(sent);
            assertThat(Duration.ofNanos(echo.get() - began)).isGreaterThanOrEqualTo(delay);
        }
    }

    /** Returns when the last byte had arrived. */
    private static long echoAtTheEnd(ServerSocket server) throws IOException {
        try (Socket accepted = server.accept()) {
            byte[] received = accepted.getInputStream().readAllBytes();
            long arrived = System.nanoTime();
            accepted.getOutputStream().write(received);
            return arrived;
        }
    }
}
