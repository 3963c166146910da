package dev.cordon.spring.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.cordon.JacksonCodec;
import dev.cordon.PayloadCodec;
import java.util.Optional;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/** Chooses the application's JSON mapper, of Jackson 3 or 2, and makes a codec from it. */
public final class PayloadCodecFactory {
    private PayloadCodecFactory() {}

    public static PayloadCodec of(BeanFactory beans, Environment environment) {
        boolean jackson3 = ClassUtils.isPresent(
                        "tools.jackson.databind.json.JsonMapper", PayloadCodecFactory.class.getClassLoader())
                && !"jackson2"
                        .equalsIgnoreCase(environment.getProperty("spring.http.converters.preferred-json-mapper"));
        Optional<PayloadCodec> codec = jackson3 ? Jackson3Codec.of(beans) : Optional.empty();
        return codec.or(() -> jackson2(beans)).orElseGet(JacksonCodec::new);
    }

    private static Optional<PayloadCodec> jackson2(BeanFactory beans) {
        return Optional.ofNullable(beans.getBeanProvider(ObjectMapper.class).getIfUnique())
                .filter(mapper ->
                        JsonFactory.FORMAT_NAME_JSON.equals(mapper.getFactory().getFormatName()))
                .map(JacksonCodec::new);
    }
}
