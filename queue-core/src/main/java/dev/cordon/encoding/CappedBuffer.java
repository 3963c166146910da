package dev.cordon.encoding;

import dev.cordon.json.CappedOutput;
import dev.cordon.util.Units;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Collects bytes up to a cap. Beyond the cap it only counts them, so that the error can state the size. Far beyond
 * the cap it throws, to stop the codec.
 */
public final class CappedBuffer extends OutputStream implements CappedOutput {
    private static final long COUNTED_PAST_CAP = 31L << 20;

    private final long cap;
    private final long counted;
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream(128);
    private long size;

    CappedBuffer(long cap) {
        this(cap, cap + COUNTED_PAST_CAP);
    }

    private CappedBuffer(long cap, long counted) {
        this.cap = cap;
        this.counted = counted;
    }

    /** One that throws at the first byte beyond the cap. */
    public static CappedBuffer stoppingAt(long cap) {
        return new CappedBuffer(cap, cap);
    }

    @Override
    public void write(int b) throws IOException {
        if (countAndCheck(1)) {
            bytes.write(b);
        }
    }

    @Override
    public void write(byte[] source, int offset, int length) throws IOException {
        if (countAndCheck(length)) {
            bytes.write(source, offset, length);
        }
    }

    @Override
    public boolean isOverCap() {
        return size > cap;
    }

    /** Such as "3.45 MB; the limit is 1 MiB". */
    String excess() {
        String found = size > counted ? "over " + Units.size(counted) : Units.sizeOver(size, cap);
        return found + "; the limit is " + Units.size(cap);
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public byte[] toByteArray() {
        return bytes.toByteArray();
    }

    private boolean countAndCheck(int length) throws IOException {
        size += length;
        if (size > counted) {
            throw new IOException("The value is over its cap");
        }
        return !isOverCap();
    }
}
