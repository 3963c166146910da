package dev.cordon.spring;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import dev.cordon.PayloadCodec;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import org.springframework.beans.factory.BeanFactory;

/** See {@link Codecs}. */
record Jackson2Codec(ObjectWriter writer, ObjectReader reader) implements PayloadCodec {
    static Optional<PayloadCodec> of(BeanFactory beans) {
        return Optional.ofNullable(beans.getBeanProvider(ObjectMapper.class).getIfUnique())
                .filter(mapper ->
                        JsonFactory.FORMAT_NAME_JSON.equals(mapper.getFactory().getFormatName()))
                .map(mapper -> new Jackson2Codec(
                        mapper.writer(),
                        mapper.reader()
                                .without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                                .without(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
                                .without(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)));
    }

    @Override
    public <T> void encode(T payload, Class<T> type, OutputStream out) throws IOException {
        writer.writeValue(out, payload);
    }

    @Override
    public <T> T decode(byte[] bytes, Class<T> type) throws IOException {
        return reader.forType(type).readValue(bytes);
    }
}
