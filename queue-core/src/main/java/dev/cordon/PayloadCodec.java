package dev.cordon;

import java.io.IOException;
import java.io.OutputStream;

/** Turns payloads into bytes and back. Tasks enqueued from SQL carry JSON in UTF-8. Must be safe for many threads. */
public interface PayloadCodec {
    /**
     * Writes as it goes, so that a payload far over its cap is stopped, by an exception from {@code out}. It should throw
     * for a payload that {@link #decode} would not return equal, which refuses the enqueue.
     */
    <T> void encode(T payload, Class<T> type, OutputStream out) throws IOException;

    <T> T decode(byte[] bytes, Class<T> type) throws IOException;
}
