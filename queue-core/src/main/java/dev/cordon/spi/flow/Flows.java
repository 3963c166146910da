package dev.cordon.spi.flow;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.jspecify.annotations.Nullable;

/** Computes flows. A flow is the hash of a flow key. */
public final class Flows {
    /** The flow of tasks that have no key. Those of keys are greater. */
    public static final long NO_KEY = 0;

    /** Stands for the kind as a whole, and comes before every flow. */
    public static final long KIND = -1;

    private Flows() {}

    /** One more than the first 60 bits of the key's SHA-256. */
    public static long of(@Nullable String key) {
        if (key == null) {
            return NO_KEY;
        }
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(key.getBytes(StandardCharsets.UTF_8));
            return (ByteBuffer.wrap(hash).getLong() >>> 4) + 1;
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
