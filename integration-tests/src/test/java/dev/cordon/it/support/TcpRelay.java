package dev.cordon.it.support;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;

/** Relays TCP between a client and an embedded server, on loopback, and simulates the faults of networks and poolers. */
@SuppressWarnings("JdkObsolete") // Many threads append to what was sent.
public final class TcpRelay implements AutoCloseable {
    /** The message with which a client ends a round trip. */
    public static final String SYNC = "S\0\0\0\4";

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Pair> pairs = new CopyOnWriteArrayList<>();
    private final AtomicReference<String> rowToLose = new AtomicReference<>();
    private final StringBuffer sent = new StringBuffer();
    private final URI server;
    private final List<Socket> unanswered = new CopyOnWriteArrayList<>();
    private volatile boolean cutOff;
    private volatile boolean posesAsPooler;
    private volatile boolean onlyListeners;

    public TcpRelay(String jdbcUrl) throws IOException {
        server = URI.create(jdbcUrl.substring("jdbc:".length()));
        background(() -> {
            while (!listener.isClosed()) {
                admit(listener.accept());
            }
        });
    }

    private synchronized void admit(Socket client) throws IOException {
        if (cutOff) {
            unanswered.add(client);
            return;
        }
        try {
            pairs.add(new Pair(client, new Socket(server.getHost(), server.getPort())));
        } catch (ConnectException down) {
            client.close();
        }
    }

    public String jdbcUrl() {
        return "jdbc:postgresql://127.0.0.1:%s%s?%s&sslmode=disable&gssEncMode=disable"
                .formatted(listener.getLocalPort(), server.getPath(), server.getQuery());
    }

    /** From now on nothing passes on the connections that are open, and neither end is told. */
    public void dropSilently() {
        pairs.forEach(pair -> pair.silent = true);
    }

    /** Like {@link #dropSilently}, and connections made before {@link #restore} are never answered either. */
    public synchronized void cutOff() {
        cutOff = true;
        dropSilently();
    }

    /** Lets new connections through again. */
    public void restore() {
        cutOff = false;
    }

    /** Cuts the connection on which the server next sends this text, once it has committed. */
    public void loseReplyWith(String text) {
        rowToLose.set(text);
    }

    /** The same for the next row on a connection that listens: a worker's heartbeat connection. */
    public void loseNextReplyToTheListener() {
        onlyListeners = true;
        loseReplyWith("SELECT 1");
    }

    /** All that clients have sent. */
    public String sent() {
        return sent.toString();
    }

    public boolean hasLostReply() {
        return rowToLose.get() == null;
    }

    /** Reports a made-up process id to new clients, as a pooler does. */
    public void poseAsPooler() {
        posesAsPooler = true;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket client : unanswered) {
            client.close();
        }
        for (Pair pair : pairs) {
            pair.client.close();
            pair.server.close();
        }
    }

    private interface Copy {
        void run() throws IOException;
    }

    private static void background(Copy copy) {
        Thread thread = new Thread(() -> {
            try {
                copy.run();
            } catch (IOException closed) {
                // A socket was closed, which is how every one of these threads ends.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    private final class Pair {
        final Socket client;
        final Socket server;
        volatile boolean silent;
        volatile boolean listens;

        Pair(Socket client, Socket server) throws IOException {
            this.client = client;
            this.server = server;
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            background(() -> untilEitherCloses(this::requests));
            background(() -> untilEitherCloses(this::replies));
        }

        void untilEitherCloses(Copy copy) throws IOException {
            try {
                copy.run();
            } finally {
                if (!silent) {
                    client.close();
                    server.close();
                }
            }
        }

        void requests() throws IOException {
            byte[] buffer = new byte[8192];
            OutputStream out = server.getOutputStream();
            for (int count = client.getInputStream().read(buffer);
                    count > 0;
                    count = client.getInputStream().read(buffer)) {
                String text = new String(buffer, 0, count, StandardCharsets.ISO_8859_1);
                sent.append(text);
                listens |= text.contains("LISTEN");
                if (!silent) {
                    out.write(buffer, 0, count);
                }
            }
        }

        void replies() throws IOException {
            DataInputStream in = new DataInputStream(new BufferedInputStream(server.getInputStream()));
            DataOutputStream out = new DataOutputStream(new BufferedOutputStream(client.getOutputStream()));
            boolean losing = false;
            for (int type = in.read(); type > 0 && !(losing && type == 'Z'); type = in.read()) {
                byte[] body = in.readNBytes(in.readInt() - 4);
                if (type == 'K' && posesAsPooler) {
                    body[0] ^= 0x40;
                }
                String lose = rowToLose.get();
                losing |= lose != null
                        && (listens || !onlyListeners)
                        && new String(body, StandardCharsets.ISO_8859_1).contains(lose)
                        && rowToLose.compareAndSet(lose, null);
                if (!silent && !losing) {
                    out.write(type);
                    out.writeInt(body.length + 4);
                    out.write(body);
                    out.flush();
                }
            }
        }
    }
}
