package dev.cordon.spring;

import dev.cordon.JacksonCodec;
import dev.cordon.PayloadCodec;
import java.util.Optional;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/**
 * Payloads as the application's own JSON mapper writes them. However strict that is with other input, a payload still
 * decodes after a deploy has added or removed fields.
 */
final class Codecs {
    private Codecs() {}

    static PayloadCodec of(BeanFactory beans, Environment environment) {
        boolean jackson3 = ClassUtils.isPresent("tools.jackson.databind.json.JsonMapper", Codecs.class.getClassLoader())
                && !"jackson2"
                        .equalsIgnoreCase(environment.getProperty("spring.http.converters.preferred-json-mapper"));
        Optional<PayloadCodec> newer = jackson3 ? Jackson3Codec.of(beans) : Optional.empty();
        return newer.or(() -> Jackson2Codec.of(beans)).orElseGet(JacksonCodec::new);
    }
}
