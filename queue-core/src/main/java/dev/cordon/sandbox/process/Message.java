package dev.cordon.sandbox.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ProtocolException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a parent and its child send each other. It has parts, so that a large array is sent without a copy. */
public record Message(Type type, List<byte @Nullable []> parts) {
    /** What a part costs in a heap besides its bytes. It counts towards limits, so that they also bound the number of parts. */
    public static final int PART_OVERHEAD = 16;

    /** The parent sends the first two, and the child answers each with one of the rest. */
    public enum Type {
        SET_UP,
        CALL,
        READY,
        RETURNED,
        THREW,
        OUT_OF_MEMORY,
        FUNCTION_NOT_FOUND,
        VALUE_REFUSED,
        RESULT_TOO_LARGE
    }

    public static Message ofBytes(Type type, byte[]... parts) {
        return new Message(type, List.of(parts));
    }

    public static Message ofText(Type type, String... parts) {
        return ofBytes(type, Stream.of(parts).map(part -> part.getBytes(UTF_8)).toArray(byte[][]::new));
    }

    public byte[] bytes(int index) throws ProtocolException {
        byte[] part = index < parts.size() ? parts.get(index) : null;
        if (part == null) {
            throw new ProtocolException("a message that lacks a part");
        }
        return part;
    }

    public String text(int index) throws ProtocolException {
        return new String(bytes(index), UTF_8);
    }
}
