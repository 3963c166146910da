package dev.cordon.spi.flow;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.jspecify.annotations.Nullable;

/** A flow is the number that stands for a flow key. */
public final class Flows {
    /** The flow of tasks that have no key. Those of keys are greater. */
    public static final long NO_KEY = 0;

    /** Stands for the kind as a whole, and comes before every flow. */
    public static final long KIND = -1;

    private Flows() {}

    /** One more than the first 60 bits of the key's SHA-256. */
    public static long of(@Nullable String key) {
        try {
            return key == null
                    ? NO_KEY
                    : (ByteBuffer.wrap(MessageDigest.getInstance("SHA-256")
                                                    .digest(key.getBytes(StandardCharsets.UTF_8)))
                                            .getLong()
                                    >>> 4)
                            + 1;
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
