package dev.cordon.spring;

import dev.cordon.PayloadCodec;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import org.springframework.beans.factory.BeanFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.json.JsonMapper;

/** See {@link Codecs}. */
record Jackson3Codec(ObjectWriter writer, ObjectReader reader) implements PayloadCodec {
    static Optional<PayloadCodec> of(BeanFactory beans) {
        return Optional.ofNullable(beans.getBeanProvider(JsonMapper.class).getIfUnique())
                .map(mapper -> new Jackson3Codec(
                        mapper.writer(),
                        mapper.reader()
                                .without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                                .without(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
                                .without(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)));
    }

    @Override
    public <T> void encode(T payload, Class<T> type, OutputStream out) throws IOException {
        try {
            writer.writeValue(out, payload);
        } catch (JacksonException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public <T> T decode(byte[] bytes, Class<T> type) throws IOException {
        try {
            return reader.forType(type).readValue(bytes);
        } catch (JacksonException e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
