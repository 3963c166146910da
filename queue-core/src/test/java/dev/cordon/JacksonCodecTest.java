package dev.cordon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.Optional;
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
    void fieldsMayBeAddedAndRemovedBetweenDeploys() throws IOException {
        assertThat(codec.decode("{\"kept\":\"a\",\"removed\":1}".getBytes(UTF_8), Evolved.class))
                .isEqualTo(new Evolved("a", null, 0));
    }

    @Test
    void aStringThatARaisedCapAdmitsAlsoDecodes() throws IOException {
        assertThat(roundTrip("x".repeat(21_000_000), String.class).length()).isEqualTo(21_000_000);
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
