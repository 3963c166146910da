package dev.cordon.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Lets a test wait until a call has begun in a child, and until that child has ended. */
final class RunningCalls implements AutoCloseable {
    private static final int LIMIT_MILLIS = 25_000;

    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

    record Running(long pid, Socket socket) {
        void release() throws IOException {
            socket.close();
        }

        void awaitEnd() throws IOException {
            try (socket) {
                assertThat(socket.getInputStream().read()).isEqualTo(-1);
            } catch (IOException e) {
                ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly);
                throw e;
            }
        }
    }

    RunningCalls() throws IOException {
        server.setSoTimeout(LIMIT_MILLIS);
    }

    int port() {
        return server.getLocalPort();
    }

    Running next() throws IOException {
        Socket socket = server.accept();
        socket.setSoTimeout(LIMIT_MILLIS);
        return new Running(new DataInputStream(socket.getInputStream()).readLong(), socket);
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
