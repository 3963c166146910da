package dev.cordon.sandbox.process;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;

/** Sends lambdas from a parent to its child, which trusts it. Never use this in the other direction. */
public final class SerializedCode {
    private SerializedCode() {}

    /** The refusal is the error's message if the code captures what cannot be sent, with {@code %s} for that class. */
    public static byte[] write(Serializable code, String refusal) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(code);
        } catch (NotSerializableException e) {
            throw new IllegalArgumentException(refusal.formatted(e.getMessage()), e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static Object read(byte[] bytes) throws IOException, ClassNotFoundException {
        try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            return in.readObject();
        }
    }
}
