package dev.cordon.json.mapping;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A copy of an application's mapper, of either version of Jackson, that is set up for payloads. */
public interface JsonMapping {
    void write(Object value, OutputStream out) throws IOException;

    /** Fails on a field that the class does not have. */
    <T> @Nullable T readStrictly(byte[] json, Class<T> type) throws IOException;

    /** Leaves unknown fields to the rename check. It is slower, since it buffers each object. */
    <T> @Nullable T readLeniently(byte[] json, Class<T> type) throws IOException;

    /** Whether NaN or infinity is among the numbers that are written for a value. */
    boolean hasNonFiniteNumber(Object value) throws IOException;

    ClassLayouts layouts();

    /** Where a write or a read failed, from the outermost field to the innermost. */
    List<FieldPath.Step> pathOf(IOException failure);

    default byte[] write(Object value) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        write(value, out);
        return out.toByteArray();
    }

    default <T> @Nullable T read(byte[] json, Class<T> type) throws IOException {
        try {
            return readStrictly(json, type);
        } catch (IOException e) {
            // If the cause was not an unknown field or a number such as 1.0, this fails in the same way.
            return readLeniently(json, type);
        }
    }
}
