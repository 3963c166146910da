package dev.cordon.sandbox.call;

import dev.cordon.json.CappedOutput;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Collects bytes, and stops their writer with an exception at the first one over a limit. */
final class LimitedBuffer extends OutputStream implements CappedOutput {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream(128);
    private long left;

    LimitedBuffer(long limit) {
        this.left = limit;
    }

    @Override
    public void write(int b) throws IOException {
        count(1);
        bytes.write(b);
    }

    @Override
    public void write(byte[] source, int offset, int length) throws IOException {
        count(length);
        bytes.write(source, offset, length);
    }

    private void count(int length) throws IOException {
        left -= length;
        if (isOverCap()) {
            throw new IOException("The value is over its limit");
        }
    }

    @Override
    public long size() {
        return bytes.size();
    }

    @Override
    public boolean isOverCap() {
        return left < 0;
    }

    @Override
    public byte[] toByteArray() {
        return bytes.toByteArray();
    }
}
