package dev.cordon.sandbox.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cordon.PayloadCodec;
import dev.cordon.encoding.CappedBuffer;
import dev.cordon.sandbox.process.Message;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns one value into the parts of a message, for {@link ValueDecoder}. Bytes and text do not go through the codec. */
final class ValueEncoder {
    /** Starts text that is sent as UTF-16, since it has half a surrogate pair. UTF-8 never has this byte. */
    static final byte UTF_16_MARK = (byte) 0xFF;

    /** The value is over its limit. */
    static final class OverLimitException extends IOException {}

    private final PayloadCodec codec;
    private final List<byte @Nullable []> parts = new ArrayList<>();
    private long left;

    private ValueEncoder(PayloadCodec codec, int maxBytes) {
        this.codec = codec;
        this.left = maxBytes;
    }

    static List<byte @Nullable []> write(@Nullable Object value, ValueType type, PayloadCodec codec, int maxBytes)
            throws IOException {
        ValueEncoder writer = new ValueEncoder(codec, maxBytes);
        writer.write(value, type);
        return writer.parts;
    }

    private void write(@Nullable Object value, ValueType type) throws IOException {
        if (value == null) {
            add(null);
        } else if (type.raw() == byte[].class) {
            add((byte[]) value);
        } else if (type.raw() == String.class) {
            add(text((String) value));
        } else if (type.parameters().isEmpty()) {
            add(encode(value, type.raw()));
        } else if (type.raw() == Map.class) {
            Map<?, ?> map = (Map<?, ?>) value;
            addCount(map.size());
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                write(entry.getKey(), type.parameters().get(0));
                write(entry.getValue(), type.parameters().get(1));
            }
        } else {
            Collection<?> elements =
                    value instanceof Optional<?> optional ? optional.stream().toList() : (Collection<?>) value;
            addCount(elements.size());
            for (Object element : elements) {
                write(element, type.parameters().get(0));
            }
        }
    }

    private byte[] text(String text) throws OverLimitException {
        requireRoom(text.length());
        if (!hasHalfAPair(text)) {
            return text.getBytes(UTF_8);
        }
        requireRoom(1 + 2L * text.length());
        ByteBuffer bytes = ByteBuffer.allocate(1 + 2 * text.length()).put(UTF_16_MARK);
        bytes.asCharBuffer().put(text);
        return bytes.array();
    }

    private static boolean hasHalfAPair(String text) {
        for (int index = 0; index < text.length(); index++) {
            if (Character.isSurrogate(text.charAt(index)) && Character.isBmpCodePoint(text.codePointAt(index++))) {
                return true;
            }
        }
        return false;
    }

    private <T> byte[] encode(Object value, Class<T> type) throws IOException {
        CappedBuffer buffer = CappedBuffer.stoppingAt(left);
        try {
            codec.encode(type.cast(value), type, buffer);
        } catch (IOException | RuntimeException e) {
            // The codec may have wrapped the buffer's exception in any other.
            if (!buffer.isOverCap()) {
                throw e;
            }
        }
        if (buffer.isOverCap()) {
            throw new OverLimitException();
        }
        return buffer.toByteArray();
    }

    private void addCount(int count) throws OverLimitException {
        add(ByteBuffer.allocate(Integer.BYTES).putInt(count).array());
    }

    private void add(byte @Nullable [] part) throws OverLimitException {
        int length = part == null ? 0 : part.length;
        requireRoom(length);
        left -= (long) length + Message.PART_OVERHEAD;
        parts.add(part);
    }

    private void requireRoom(long bytes) throws OverLimitException {
        if (bytes > left) {
            throw new OverLimitException();
        }
    }
}
