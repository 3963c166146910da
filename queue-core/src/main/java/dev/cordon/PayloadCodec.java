package dev.cordon;

import dev.cordon.json.reflect.PayloadClasses;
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

    /**
     * For the values of steps and results. By default it works only for a type with no type arguments, and passes on a
     * primitive type as its wrapper class. A codec that wraps another should override this to call the same method of that one.
     */
    default <T> void encode(T value, TypeOf<T> type, OutputStream out) throws IOException {
        encode(value, plainClass(type), out);
    }

    /** The counterpart of {@link #encode(Object, TypeOf, OutputStream)}. */
    default <T> T decode(byte[] bytes, TypeOf<T> type) throws IOException {
        return decode(bytes, plainClass(type));
    }

    @SuppressWarnings("unchecked") // A TypeOf<T> describes T.
    private <T> Class<T> plainClass(TypeOf<T> type) throws IOException {
        if (type.type() instanceof Class<?> plain) {
            return (Class<T>) PayloadClasses.boxed(plain);
        }
        throw new IOException(
                "%s does not take generic types such as %s. Put the value in a record, or override the methods of PayloadCodec that take a TypeOf."
                        .formatted(getClass().getName(), type));
    }
}
