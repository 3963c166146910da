package dev.cordon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import org.junit.jupiter.api.Test;

class JacksonCodecTest {
    private final PayloadCodec codec = new JacksonCodec();

    record Order(BigDecimal price, ZonedDateTime at, Duration lasts, Optional<String> note) {}

    record Evolved(String kept, String added, int count) {}

    record Tick() {}

    static final class Plain {
        private String name;

        String name() {
            return name;
        }
    }

    @Test
    void aFieldWithNoGetterIsKept() throws IOException {
        Plain plain = new Plain();
        plain.name = "kept";

        assertThat(roundTrip(plain, Plain.class).name()).isEqualTo("kept");
    }

    @Test
    void everydayValuesComeBackEqual() throws IOException {
        Order order = new Order(
                new BigDecimal("1.10"),
                ZonedDateTime.parse("2026-03-29T03:30+02:00[Europe/Berlin]"),
                Duration.ofNanos(1),
                Optional.empty());

        assertThat(roundTrip(order, Order.class)).isEqualTo(order);
        assertThat(roundTrip(new Tick(), Tick.class)).isEqualTo(new Tick());
    }

    @Test
    void fieldsMayBeAddedOrRemovedBetweenDeploys() throws IOException {
        assertThat(codec.decode("{\"kept\":\"a\"}".getBytes(UTF_8), Evolved.class))
                .isEqualTo(new Evolved("a", null, 0));
        assertThat(codec.decode("{\"removed\":1}".getBytes(UTF_8), Tick.class)).isEqualTo(new Tick());
    }

    @Test
    void aStringThatARaisedCapAdmitsAlsoDecodes() throws IOException {
        assertThat(roundTrip("x".repeat(21_000_000), String.class).length()).isEqualTo(21_000_000);
    }

    /** As Lombok's {@code @Value} generates it. These tests are compiled without parameter names. */
    static final class Transfer {
        private final String from;
        private final String to;

        Transfer(String to, String from) {
            this.from = from;
            this.to = to;
        }
    }

    @Test
    void aConstructorsParametersNeedNoNamesAndMayBeInAnyOrder() throws IOException {
        Transfer received = roundTrip(new Transfer("b", "a"), Transfer.class);

        assertThat(received.from).isEqualTo("a");
        assertThat(received.to).isEqualTo("b");
    }

    record Price(long cents) {}

    record Offer(Price listPrice) {}

    @Test
    void aMappersNamingAndSerializersApplyAndAValueThatTheyChangeIsRefused() throws IOException {
        SimpleModule wholeEuros = new SimpleModule()
                .addSerializer(Price.class, new JsonSerializer<>() {
                    @Override
                    public void serialize(Price price, JsonGenerator out, SerializerProvider context)
                            throws IOException {
                        out.writeNumber(price.cents() / 100);
                    }
                })
                .addDeserializer(Price.class, new JsonDeserializer<>() {
                    @Override
                    public Price deserialize(JsonParser in, DeserializationContext context) throws IOException {
                        return new Price(in.getLongValue() * 100);
                    }
                });
        PayloadCodec own = new JacksonCodec(new ObjectMapper()
                .registerModule(wholeEuros)
                .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE));
        ByteArrayOutputStream out = new ByteArrayOutputStream();

        own.encode(new Offer(new Price(200)), Offer.class, out);

        assertThat(out.toString(UTF_8)).isEqualTo("{\"list_price\":2}");
        assertThatThrownBy(() -> own.encode(new Offer(new Price(250)), Offer.class, out))
                .hasMessageContainingAll("Offer.listPrice.cents", "serializer");
    }

    @Test
    void theApplicationsMapperIsNotChanged() throws IOException {
        ObjectMapper mapper = new ObjectMapper().setDefaultPropertyInclusion(Include.NON_NULL);
        new JacksonCodec(mapper).encode(new Evolved("a", null, 1), Evolved.class, new ByteArrayOutputStream());

        assertThat(mapper.writeValueAsString(new Evolved("a", null, 1))).doesNotContain("added");
    }

    @JsonDeserialize(builder = Built.Builder.class)
    static final class Built {
        private final int count;

        private Built(Builder builder) {
            count = builder.number;
        }

        static final class Builder {
            private int number;

            Builder withCount(int count) {
                number = count;
                return this;
            }

            Built build() {
                return new Built(this);
            }
        }
    }

    @Test
    void aBuilderIsUsedAndARenameIsFoundThroughIt() throws IOException {
        assertThat(roundTrip(new Built.Builder().withCount(2).build(), Built.class).count)
                .isEqualTo(2);
        assertThatThrownBy(() -> codec.decode("{\"size\":2}".getBytes(UTF_8), Built.class))
                .hasMessageContainingAll("\"size\"", "\"count\"");
    }

    static final class Observed {
        static final AtomicReference<Evolved> lastGiven = new AtomicReference<>();

        final List<Evolved> parts;

        Observed(List<Evolved> parts) {
            this.parts = parts;
            lastGiven.set(parts.get(0));
        }
    }

    @Test
    void aShapeThatCameBackEqualIsNotReadBackAgain() throws IOException {
        codec.encode(new Observed(List.of(new Evolved("a", "b", 1))), Observed.class, new ByteArrayOutputStream());
        Observed next = new Observed(List.of(new Evolved("c", "d", 2), new Evolved("e", "f", 3)));

        codec.encode(next, Observed.class, new ByteArrayOutputStream());

        assertThat(Observed.lastGiven.get()).isSameAs(next.parts.get(0));
    }

    @Property(seed = "1", tries = 300)
    void anyStringComesBackExactly(
            @ForAll @CharRange(from = 0, to = 0x80) @CharRange(from = 0xD7F0, to = 0xE010) String text)
            throws IOException {
        assertThat(roundTrip(text, String.class)).isEqualTo(text);
    }

    private <T> T roundTrip(T payload, Class<T> type) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        codec.encode(payload, type, out);
        return codec.decode(out.toByteArray(), type);
    }
}
