package dev.cordon.sandbox.process;

import java.io.File;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** A Unix domain socket that waits for one child, in a temporary directory that only this user can enter. */
final class PrivateSocket implements AutoCloseable {
    /** The path of a socket has about 100 bytes at most. */
    private static final int MAX_PARENT_BYTES = 64;

    private final Path directory;
    private final ServerSocketChannel server;

    PrivateSocket() throws IOException {
        String temporary = new File(System.getProperty("java.io.tmpdir")).getAbsolutePath();
        boolean fits = temporary.getBytes(StandardCharsets.UTF_8).length <= MAX_PARENT_BYTES;
        directory = Files.createTempDirectory(
                Path.of(fits || !new File("/tmp").isDirectory() ? temporary : "/tmp"), "cordon-");
        try {
            server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        } catch (IOException e) {
            Files.delete(directory);
            throw e;
        }
        try {
            server.bind(UnixDomainSocketAddress.of(path()));
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    Path path() {
        return directory.resolve("s");
    }

    /** Removes the socket's path at the first connection, so that nothing else can connect. */
    SocketChannel accept() throws IOException {
        try {
            return server.accept();
        } finally {
            close();
        }
    }

    /** Also deletes any file that was put beside the socket. */
    @Override
    public synchronized void close() {
        ChildJvm.closeQuietly(server);
        for (File file : Objects.requireNonNullElse(directory.toFile().listFiles(), new File[0])) {
            file.delete();
        }
        directory.toFile().delete();
    }
}
