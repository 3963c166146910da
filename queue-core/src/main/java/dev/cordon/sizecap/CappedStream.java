package dev.cordon.sizecap;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Fails a stream that exceeds a size cap. It is not a {@code FilterInputStream}, whose skip and reset would bypass the
 * count: every method inherited from {@code InputStream} ends in one of the two reads here.
 */
public final class CappedStream extends InputStream {
    private final Supplier<IOException> refusal;
    private final InputStream source;
    private long remaining;
    private boolean exceeded;

    public CappedStream(InputStream source, long cap, Supplier<IOException> refusal) {
        this.refusal = refusal;
        this.source = source;
        this.remaining = cap;
    }

    /** Closes a refused source, without letting a failure to close hide the refusal. */
    public static <E extends IOException> E closing(InputStream source, E refusal) {
        try {
            source.close();
        } catch (IOException | RuntimeException e) {
            refusal.addSuppressed(e);
        }
        return refusal;
    }

    @Override
    public int read() throws IOException {
        if (remaining == 0) {
            return requireEnd();
        }
        int next = source.read();
        if (next >= 0) {
            remaining--;
        }
        return next;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, buffer.length);
        if (length == 0) {
            return 0;
        }
        if (remaining == 0) {
            return requireEnd();
        }
        int count = source.read(buffer, offset, (int) Math.min(length, remaining));
        if (count > 0) {
            remaining -= count;
        }
        return count;
    }

    /** At the cap, only one more read can tell content that fits exactly from content that does not. */
    private int requireEnd() throws IOException {
        if (exceeded) {
            throw refusal.get();
        }
        if (source.read() < 0) {
            return -1;
        }
        exceeded = true;
        throw closing(source, refusal.get());
    }

    @Override
    public int available() throws IOException {
        if (exceeded) {
            throw refusal.get();
        }
        // Reports one byte beyond the cap. Otherwise a caller that reads while bytes are available would get truncated
        // content.
        int available = source.available();
        return available > remaining ? (int) remaining + 1 : available;
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
