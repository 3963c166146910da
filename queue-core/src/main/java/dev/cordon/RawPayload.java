package dev.cordon;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A payload as it is stored, which no codec reads or writes. With {@code TaskKind.of("fetch", RawPayload.class)}, a tool
 * can enqueue or handle the tasks of an application whose classes it does not have.
 */
public final class RawPayload {
    private final byte[] bytes;

    private RawPayload(byte[] bytes) {
        this.bytes = bytes;
    }

    public static RawPayload of(byte[] bytes) {
        return new RawPayload(bytes.clone());
    }

    public byte[] bytes() {
        return bytes.clone();
    }

    public int size() {
        return bytes.length;
    }

    /** Read as UTF-8, which is what the default codec writes. */
    public String text() {
        return new String(bytes, StandardCharsets.UTF_8);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RawPayload that && Arrays.equals(bytes, that.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    /** Leaves the content out, since it may be large or private. */
    @Override
    public String toString() {
        return "RawPayload[" + bytes.length + " bytes]";
    }
}
