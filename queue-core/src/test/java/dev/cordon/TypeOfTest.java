package dev.cordon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.encoding.Encoder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class TypeOfTest {
    static class ListOf<E> extends TypeOf<List<E>> {}

    static class Names extends TypeOf<List<String>> {}

    @SuppressWarnings("UnusedTypeParameter")
    static final class Outer<E> {
        @SuppressWarnings("ClassCanBeStatic")
        final class Inner {}
    }

    /** Implements only the methods that take a class. */
    private static final class NumberCodec implements PayloadCodec {
        @Override
        public <T> void encode(T payload, Class<T> type, OutputStream out) throws IOException {
            out.write(type.cast(payload).toString().getBytes(UTF_8));
        }

        @Override
        public <T> T decode(byte[] bytes, Class<T> type) {
            return type.cast(Long.valueOf(new String(bytes, UTF_8)));
        }
    }

    @Test
    <V> void aTypeVariableIsRefusedWhereverItIs() {
        List<ThrowingCallable> attempts = List.of(
                () -> new TypeOf<V>() {},
                () -> new TypeOf<List<V>>() {},
                () -> new TypeOf<V[]>() {},
                () -> new TypeOf<Map<String, List<? extends V>>>() {},
                () -> new TypeOf<List<? super V>>() {},
                () -> new TypeOf<Outer<V>.Inner>() {},
                () -> new ListOf<String>() {},
                () -> TypeOf.reflected(List.class.getMethod("iterator").getGenericReturnType()));

        for (ThrowingCallable attempt : attempts) {
            assertThatIllegalArgumentException()
                    .isThrownBy(attempt)
                    .withMessageContainingAll("is a type variable", "Name the class");
        }
    }

    @Test
    void twoAreEqualIfTheyDescribeTheSameType() {
        assertThat(new TypeOf<List<String>>() {})
                .isEqualTo(new Names() {})
                .hasSameHashCodeAs(new Names())
                .isNotEqualTo(new TypeOf<List<Long>>() {})
                .isNotEqualTo(new TypeOf<List<? extends String>>() {})
                .isNotEqualTo(new TypeOf<List<String>[]>() {})
                .isNotEqualTo(TypeOf.reflected(List.class));
        assertThatThrownBy(() -> TypeOf.of(List.class)).hasMessageContaining("Pass a TypeOf");
        assertThat(new TypeOf<String[]>() {}).isEqualTo(TypeOf.of(String[].class));
        assertThat(new TypeOf<List<? super Number>>() {}).isNotEqualTo(new TypeOf<List<? extends Number>>() {});
    }

    @Test
    void aCodecThatTakesOnlyClassesGetsPlainTypesAndRefusesGenericOnes() throws IOException {
        assertThat(send(new NumberCodec(), 7L, TypeOf.of(long.class))).isEqualTo(7L);
        assertThatThrownBy(() -> send(new NumberCodec(), List.of(7L), new TypeOf<List<Long>>() {}))
                .hasMessageContainingAll("java.util.List<java.lang.Long>", "Put the value in a record");
    }

    @Test
    void theEncodersCodecPassesOnGenericTypesAndKeepsRawPayloadsAsBytes() throws IOException {
        PayloadCodec codec = new Encoder(new JacksonCodec()).codec();
        byte[] bytes = "not JSON".getBytes(UTF_8);

        assertThat(send(codec, List.of(7L), new TypeOf<List<Long>>() {})).containsExactly(7L);
        assertThat(send(codec, RawPayload.of(bytes), TypeOf.of(RawPayload.class))
                        .bytes())
                .isEqualTo(bytes);
    }

    private static <T> T send(PayloadCodec codec, T value, TypeOf<T> type) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        codec.encode(value, type, out);
        return codec.decode(out.toByteArray(), type);
    }
}
