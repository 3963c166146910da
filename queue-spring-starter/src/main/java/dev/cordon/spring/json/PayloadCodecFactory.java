package dev.cordon.spring.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.cordon.JacksonCodec;
import dev.cordon.PayloadCodec;
import dev.cordon.sandbox.Sandbox;
import java.util.Optional;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/** Chooses the application's JSON mapper, of Jackson 3 or 2, and makes a codec from it. */
public final class PayloadCodecFactory {
    private PayloadCodecFactory() {}

    public static PayloadCodec of(BeanFactory beans, Environment environment) {
        return usesJackson3(beans, environment)
                ? Jackson3Codec.of(beans)
                : jackson2(beans).orElseGet(JacksonCodec::new);
    }

    /**
     * A child JVM has no beans, so both sides of a sandbox make a new mapper. It is of the application's version of Jackson, since
     * each version ignores some annotations of the other.
     */
    public static Sandbox.CodecFactory forSandbox(BeanFactory beans, Environment environment) {
        return usesJackson3(beans, environment)
                ? Jackson3Codec::withClassPathModules
                : () -> new JacksonCodec(new ObjectMapper().findAndRegisterModules());
    }

    private static boolean usesJackson3(BeanFactory beans, Environment environment) {
        return ClassUtils.isPresent(
                        "tools.jackson.databind.json.JsonMapper", PayloadCodecFactory.class.getClassLoader())
                && !"jackson2".equalsIgnoreCase(environment.getProperty("spring.http.converters.preferred-json-mapper"))
                && Jackson3Codec.hasMapper(beans);
    }

    private static Optional<PayloadCodec> jackson2(BeanFactory beans) {
        return Optional.ofNullable(beans.getBeanProvider(ObjectMapper.class).getIfUnique())
                .filter(mapper ->
                        JsonFactory.FORMAT_NAME_JSON.equals(mapper.getFactory().getFormatName()))
                .map(JacksonCodec::new);
    }
}
