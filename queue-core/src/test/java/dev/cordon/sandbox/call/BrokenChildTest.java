package dev.cordon.sandbox.call;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.JacksonCodec;
import dev.cordon.sandbox.Sandbox;
import dev.cordon.sandbox.process.ChildEndedException;
import dev.cordon.sandbox.process.ChildJvm;
import dev.cordon.sandbox.process.JvmCommand;
import dev.cordon.sandbox.process.Message;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A child that sends what {@link CallServer} never would is killed, and the parent allocates nothing for its claims. */
@SuppressWarnings("EnumOrdinal")
class BrokenChildTest {
    private static final int RETURNED = Message.Type.RETURNED.ordinal();
    private static final int HUGE = Integer.MAX_VALUE - 16;
    private static final CallClient CLIENT = new CallClient((Sandbox.CodecFactory) JacksonCodec::new, 1000, 1000);

    /** Answers the first call with the bytes in a system property. */
    public static final class Child {
        private Child() {}

        public static void main(String[] arguments) throws IOException {
            try (SocketChannel parent = SocketChannel.open(UnixDomainSocketAddress.of(arguments[0]))) {
                parent.read(ByteBuffer.allocate(64 * 1024));
                parent.write(ByteBuffer.allocate(8)
                        .putInt(Message.Type.READY.ordinal())
                        .putInt(0)
                        .flip());
                parent.read(ByteBuffer.allocate(64 * 1024));
                System.out.print("socket is listed: "
                        + Files.exists(Path.of(arguments[0]).getParent()));
                parent.write(ByteBuffer.wrap(Base64.getDecoder().decode(System.getProperty("answer"))));
                parent.read(ByteBuffer.allocate(1));
            }
        }
    }

    static Stream<Named<byte[]>> answers() throws IOException {
        byte[] array = serialized(new long[0]);
        ByteBuffer.wrap(array).putInt(array.length - Integer.BYTES, HUGE);
        return Stream.of(
                Named.of("an unknown type", ints(99, 0)),
                Named.of("a huge part", ints(RETURNED, 1, HUGE)),
                Named.of("a huge number of parts", ints(RETURNED, HUGE)),
                Named.of("a list that claims a huge size", ints(RETURNED, 1, Integer.BYTES, HUGE)),
                Named.of("an array that claims a huge size", threw(array)),
                Named.of("a class that is no exception", threw(serialized(new HashMap<>()))),
                Named.of("an OutOfMemoryError", threw(serialized(bare(new Error(bare(new OutOfMemoryError())))))));
    }

    @ParameterizedTest
    @MethodSource("answers")
    void aSenselessAnswerKillsTheChild(byte[] answer) throws Exception {
        Sandbox.Function<String, List<String>, RuntimeException> reference = BrokenChildTest::words;
        StaticFunction function = StaticFunction.of(reference, false);
        List<String> options = List.of("-Danswer=" + Base64.getEncoder().encodeToString(answer));

        try (ChildJvm child = ChildJvm.launch(JvmCommand.of(Child.class, options), CLIENT.setUp())) {
            child.awaitReady();

            assertThatThrownBy(() -> CLIENT.call(child, function, CLIENT.request(function, "")))
                    .isInstanceOf(ChildEndedException.class)
                    .hasMessageStartingWith("sent ");
            assertThat(child.isAlive()).isFalse();
            assertThat(child.output()).isEqualTo("socket is listed: false");
        }
    }

    private static List<String> words(String text) {
        return List.of(text);
    }

    private static Throwable bare(Throwable thrown) {
        thrown.setStackTrace(new StackTraceElement[0]);
        return thrown;
    }

    private static byte[] ints(int... values) {
        ByteBuffer bytes = ByteBuffer.allocate(values.length * Integer.BYTES);
        bytes.asIntBuffer().put(values);
        return bytes.array();
    }

    private static byte[] threw(byte[] part) {
        byte[] header = ints(Message.Type.THREW.ordinal(), 1, part.length);
        byte[] whole = Arrays.copyOf(header, header.length + part.length);
        System.arraycopy(part, 0, whole, header.length, part.length);
        return whole;
    }

    private static byte[] serialized(Object value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return bytes.toByteArray();
    }
}
