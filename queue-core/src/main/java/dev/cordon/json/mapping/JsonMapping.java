package dev.cordon.json.mapping;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A copy of an application's mapper, of either version of Jackson, that is set up for payloads. */
public interface JsonMapping {
    /**
     * Writes a value as its own class, with the type arguments of the declared type. Jackson needs those to name the classes of
     * elements whose type has {@code @JsonTypeInfo}.
     */
    void write(Object value, Type declared, OutputStream out) throws IOException;

    /** Fails on a field that the class does not have. */
    @Nullable
    Object readStrictly(byte[] json, Type type) throws IOException;

    /** Leaves unknown fields to the rename check. It is slower, since it buffers each object. */
    @Nullable
    Object readLeniently(byte[] json, Type type) throws IOException;

    /** Whether NaN or infinity is among the numbers that are written for a value. */
    boolean hasNonFiniteNumber(Object value) throws IOException;

    ClassLayouts layouts();

    /** Where a write or a read failed, from the outermost field to the innermost. */
    List<FieldPath.Step> pathOf(IOException failure);

    default byte[] write(Object value) throws IOException {
        return write(value, value.getClass());
    }

    default byte[] write(Object value, Type declared) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        write(value, declared, out);
        return out.toByteArray();
    }

    default @Nullable Object read(byte[] json, Type type) throws IOException {
        try {
            return readStrictly(json, type);
        } catch (IOException e) {
            // If the cause was not an unknown field or a number such as 1.0, this fails in the same way.
            return readLeniently(json, type);
        }
    }
}
