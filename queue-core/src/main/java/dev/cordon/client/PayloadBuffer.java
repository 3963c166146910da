package dev.cordon.client;

import dev.cordon.PayloadTooLargeException;
import dev.cordon.TaskKind;
import dev.cordon.text.Units;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Collects a payload up to its kind's cap. Past the cap it only counts, so that the refusal can state the size, and far
 * past it it stops the codec.
 */
final class PayloadBuffer extends OutputStream {
    private static final long COUNTED_PAST_CAP = 31L << 20;

    private final TaskKind<?> kind;
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream(128);
    private long size;

    PayloadBuffer(TaskKind<?> kind) {
        this.kind = kind;
    }

    @Override
    public void write(int b) throws IOException {
        if (admit(1)) {
            bytes.write(b);
        }
    }

    @Override
    public void write(byte[] source, int offset, int length) throws IOException {
        if (admit(length)) {
            bytes.write(source, offset, length);
        }
    }

    void checkCap() {
        long cap = kind.maxPayloadBytes();
        if (size > cap) {
            String found = size > countLimit() ? "over " + Units.size(countLimit()) : Units.sizeOver(size, cap);
            throw new PayloadTooLargeException(("Payload of \"%s\" is %s; the limit is %s. "
                            + "Enqueue a reference or a diff, or raise maxPayloadBytes on the kind.")
                    .formatted(kind.name(), found, Units.size(cap)));
        }
    }

    byte[] toByteArray() {
        return bytes.toByteArray();
    }

    private boolean admit(int length) throws IOException {
        size += length;
        if (size > countLimit()) {
            throw new IOException("The payload is far over its cap");
        }
        return size <= kind.maxPayloadBytes();
    }

    private long countLimit() {
        return kind.maxPayloadBytes() + COUNTED_PAST_CAP;
    }
}
