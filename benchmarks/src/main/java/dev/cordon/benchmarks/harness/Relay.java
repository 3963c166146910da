package dev.cordon.benchmarks.harness;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/**
 * Listens on loopback, forwards to a server, and adds a delay to each round trip. It delays only what clients send, and
 * counts each piece's delay from its own arrival, so that pipelined requests wait side by side as they do on a network.
 */
final class Relay implements AutoCloseable {
    private static final int PIECE_BYTES = 64 * 1024;
    private static final int PIECES_IN_TRANSIT = 1024;
    private static final int BACKLOG = 200;

    private final String host;
    private final int port;
    private final Duration delay;
    private final ServerSocket listener;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();

    /** No bytes mean that the client has finished. */
    @SuppressWarnings("ArrayRecordComponent") // Pieces are never compared.
    private record Piece(byte[] bytes, long dueNanos) {}

    private interface Job {
        void run() throws IOException, InterruptedException;
    }

    Relay(String host, int port, Duration delay) {
        this.host = host;
        this.port = port;
        this.delay = delay;
        try {
            listener = new ServerSocket(0, BACKLOG, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        start(() -> {
            while (!listener.isClosed()) {
                Socket client = listener.accept();
                start(() -> serve(client));
            }
        });
    }

    /** Its port on 127.0.0.1. */
    int port() {
        return listener.getLocalPort();
    }

    @Override
    public void close() {
        try (listener) {
            for (Socket socket : sockets) {
                socket.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Copies the server's answers until it ends the connection, which it does when the client has. */
    private void serve(Socket client) throws IOException {
        sockets.add(client);
        try (client;
                Socket server = new Socket(host, port)) {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            BlockingQueue<Piece> inTransit = new ArrayBlockingQueue<>(PIECES_IN_TRANSIT);
            start(() -> receive(client, inTransit));
            start(() -> deliver(inTransit, server));
            InputStream answers = server.getInputStream();
            byte[] buffer = new byte[PIECE_BYTES];
            for (int length = answers.read(buffer); length > 0; length = answers.read(buffer)) {
                client.getOutputStream().write(buffer, 0, length);
            }
        } finally {
            sockets.remove(client);
        }
    }

    private void receive(Socket client, BlockingQueue<Piece> inTransit) throws IOException, InterruptedException {
        try {
            InputStream requests = client.getInputStream();
            byte[] buffer = new byte[PIECE_BYTES];
            for (int length = requests.read(buffer); length > 0; length = requests.read(buffer)) {
                inTransit.put(new Piece(Arrays.copyOf(buffer, length), System.nanoTime() + delay.toNanos()));
            }
        } finally {
            inTransit.put(new Piece(new byte[0], 0));
        }
    }

    private static void deliver(BlockingQueue<Piece> inTransit, Socket server)
            throws IOException, InterruptedException {
        OutputStream requests = server.getOutputStream();
        for (Piece piece = inTransit.take(); piece.bytes().length > 0; piece = inTransit.take()) {
            while (piece.dueNanos() - System.nanoTime() > 0) {
                LockSupport.parkNanos(piece.dueNanos() - System.nanoTime());
            }
            requests.write(piece.bytes());
        }
        server.shutdownOutput();
    }

    private static void start(Job job) {
        Thread thread = new Thread(
                () -> {
                    try {
                        job.run();
                    } catch (IOException | InterruptedException ended) {
                        // One side has closed the connection, and the other sees that.
                    }
                },
                "relay");
        thread.setDaemon(true);
        thread.start();
    }
}
