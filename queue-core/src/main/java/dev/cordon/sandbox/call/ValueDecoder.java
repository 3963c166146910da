package dev.cordon.sandbox.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cordon.PayloadCodec;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads what {@link ValueEncoder} wrote. It allocates nothing in advance for a count, which may be false. */
final class ValueDecoder {
    private final PayloadCodec codec;
    private final Iterator<byte @Nullable []> parts;

    private ValueDecoder(PayloadCodec codec, Iterator<byte @Nullable []> parts) {
        this.codec = codec;
        this.parts = parts;
    }

    static @Nullable Object read(List<byte @Nullable []> parts, ValueType type, PayloadCodec codec) throws IOException {
        return new ValueDecoder(codec, parts.iterator()).read(type);
    }

    private @Nullable Object read(ValueType type) throws IOException {
        if (!parts.hasNext()) {
            throw new ProtocolException("a value that lacks a part");
        }
        byte[] part = parts.next();
        if (part == null || type.raw() == byte[].class) {
            return part;
        } else if (type.raw() == String.class) {
            return part.length > 0 && part[0] == ValueEncoder.UTF_16_MARK
                    ? ByteBuffer.wrap(part, 1, part.length - 1).asCharBuffer().toString()
                    : new String(part, UTF_8);
        } else if (type.parameters().isEmpty()) {
            return codec.decode(part, type.raw());
        }
        int count = ByteBuffer.wrap(part).getInt();
        return type.raw() == Map.class ? readEntries(type, count) : readElements(type, count);
    }

    private Object readEntries(ValueType type, int count) throws IOException {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int index = 0; index < count; index++) {
            map.put(read(type.parameters().get(0)), read(type.parameters().get(1)));
        }
        return map;
    }

    private Object readElements(ValueType type, int count) throws IOException {
        if (type.raw() == Optional.class) {
            return Optional.ofNullable(
                    count == 0 ? null : read(type.parameters().get(0)));
        }
        Collection<@Nullable Object> elements = type.raw() == Set.class ? new LinkedHashSet<>() : new ArrayList<>();
        for (int index = 0; index < count; index++) {
            elements.add(read(type.parameters().get(0)));
        }
        return elements;
    }
}
