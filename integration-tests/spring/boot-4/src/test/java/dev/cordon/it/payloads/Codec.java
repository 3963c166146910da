package dev.cordon.it.payloads;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.cordon.JacksonCodec;
import dev.cordon.PayloadCodec;
import dev.cordon.spring.AutoConfigureTestQueue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.util.function.SingletonSupplier;

/** The codecs that must keep a payload equal. Spring's use Jackson 3 on Boot 4, and Jackson 2 on Boot 3. */
enum Codec {
    DEFAULT(JacksonCodec::new),
    BARE_MAPPER(() -> new JacksonCodec(new ObjectMapper() {})),
    SPRING(Codec::fromSpring),
    SPRING_OMITTING(() ->
            fromSpring("spring.jackson.default-property-inclusion=non_empty", "spring.jackson.time-zone=Asia/Tokyo")),
    MAPPER_OMITTING(() -> new JacksonCodec(new ObjectMapper().setDefaultPropertyInclusion(Include.NON_EMPTY)));

    @SuppressWarnings("ImmutableEnumChecker")
    private final Supplier<PayloadCodec> codec;

    Codec(Supplier<PayloadCodec> factory) {
        codec = SingletonSupplier.of(factory);
    }

    @EnableAutoConfiguration
    @AutoConfigureTestQueue
    static class Application {}

    static PayloadCodec fromSpring(String... properties) {
        String unwanted = ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(name -> !name.matches(".*\\.(Jackson|Cordon)AutoConfiguration"))
                .collect(Collectors.joining(","));
        try (var context = new SpringApplicationBuilder(Application.class)
                .web(WebApplicationType.NONE)
                .registerShutdownHook(false)
                .properties(
                        "spring.main.banner-mode=off",
                        "spring.config.name=none",
                        "spring.autoconfigure.exclude=" + unwanted)
                .properties(properties)
                .run()) {
            return context.getBean(PayloadCodec.class);
        }
    }

    PayloadCodec get() {
        return codec.get();
    }

    <T> String encode(Object value, Class<T> type) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        get().encode(type.cast(value), type, out);
        return out.toString(UTF_8);
    }

    String encode(Object value) throws IOException {
        return encode(value, value.getClass());
    }

    <T> T decode(String json, Class<T> type) throws IOException {
        return get().decode(json.getBytes(UTF_8), type);
    }

    <T> T send(Object value, Class<T> type) throws IOException {
        return decode(encode(value, type), type);
    }
}
