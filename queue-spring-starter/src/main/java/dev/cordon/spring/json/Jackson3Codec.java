package dev.cordon.spring.json;

import dev.cordon.PayloadCodec;
import dev.cordon.TypeOf;
import dev.cordon.json.CheckedJson;
import dev.cordon.spring.json.jackson3.Jackson3Mapping;
import java.io.IOException;
import java.io.OutputStream;
import org.springframework.beans.factory.BeanFactory;
import tools.jackson.databind.json.JsonMapper;

/** The payload codec for Jackson 3, as {@link dev.cordon.JacksonCodec} is for Jackson 2. */
record Jackson3Codec(CheckedJson json) implements PayloadCodec {
    static boolean hasMapper(BeanFactory beans) {
        return beans.getBeanProvider(JsonMapper.class).getIfUnique() != null;
    }

    static PayloadCodec of(BeanFactory beans) {
        return of(beans.getBean(JsonMapper.class));
    }

    static PayloadCodec withClassPathModules() {
        return of(JsonMapper.builder().findAndAddModules().build());
    }

    private static PayloadCodec of(JsonMapper mapper) {
        return new Jackson3Codec(new CheckedJson(new Jackson3Mapping(mapper)));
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
