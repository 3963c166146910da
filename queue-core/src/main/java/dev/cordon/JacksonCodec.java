package dev.cordon;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.cordon.json.CheckedJson;
import dev.cordon.json.jackson2.Jackson2Mapping;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Payloads as JSON: the default codec. It refuses to encode a value that would not decode equal. JSON still decodes after
 * fields were added or removed, and fails to if one was renamed.
 */
public final class JacksonCodec implements PayloadCodec {
    private final CheckedJson json;

    public JacksonCodec() {
        this(new ObjectMapper().registerModules(new JavaTimeModule(), new Jdk8Module()));
    }

    /**
     * Uses a copy of the application's mapper, with its modules, serializers and naming strategy. Settings that would lose
     * information, such as leaving out private fields or time zones, are changed in the copy.
     */
    public JacksonCodec(ObjectMapper mapper) {
        json = new CheckedJson(new Jackson2Mapping(mapper));
    }

    @Override
    public <T> void encode(T payload, Class<T> type, OutputStream out) throws IOException {
        json.encode(payload, type, out);
    }

    @Override
    public <T> T decode(byte[] bytes, Class<T> type) throws IOException {
        return json.decode(bytes, type);
    }

    @Override
    public <T> void encode(T value, TypeOf<T> type, OutputStream out) throws IOException {
        json.encode(value, type.type(), out);
    }

    @Override
    public <T> T decode(byte[] bytes, TypeOf<T> type) throws IOException {
        return json.decodeValue(bytes, type.type());
    }
}
