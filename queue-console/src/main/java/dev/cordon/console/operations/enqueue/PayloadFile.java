package dev.cordon.console.operations.enqueue;

import dev.cordon.RawPayload;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Keeps payloads in a temporary file that only its owner can read, so that all can be checked before any is stored. */
public final class PayloadFile implements AutoCloseable {
    private static final int CHUNK_TASKS = 10_000;
    private static final int CHUNK_BYTES = 4 << 20;

    private final FileChannel file;
    private final DataOutputStream out;
    private int count;

    public PayloadFile() throws IOException {
        file = FileChannel.open(
                Files.createTempFile("cordon-enqueue", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
    }

    public void add(RawPayload payload) {
        try {
            out.writeInt(payload.size());
            out.write(payload.bytes());
            count++;
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "Cannot write a temporary file, so nothing was enqueued. Free some space, or set java.io.tmpdir.",
                    e);
        }
    }

    public int count() {
        return count;
    }

    /** Passes the payloads on in order, a few megabytes at a time. */
    public void forEachChunk(Consumer<List<RawPayload>> consumer) throws IOException {
        out.flush();
        DataInputStream in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0))));
        for (int left = count; left > 0; ) {
            List<RawPayload> chunk = new ArrayList<>();
            for (long bytes = 0; left > 0 && bytes < CHUNK_BYTES && chunk.size() < CHUNK_TASKS; left--) {
                byte[] payload = in.readNBytes(in.readInt());
                chunk.add(RawPayload.of(payload));
                bytes += payload.length;
            }
            consumer.accept(chunk);
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
