package dev.cordon.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.PayloadCodec;
import dev.cordon.PayloadTooLargeException;
import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** What crosses to a child and back, and what is refused. */
class SandboxValuesTest {
    private static final int LIMIT = 3 << 20;

    private static final Sandbox sandbox = Sandbox.builder()
            .heap("64m")
            .processes(1)
            .jvmOptions("-XX:MaxDirectMemorySize=1m", "-Xlog:gc")
            .maxArgumentBytes(LIMIT)
            .maxResultBytes(LIMIT)
            .build();

    /** Any call that got as far as a child would be unavailable. */
    private static final Sandbox withoutChildren = Sandbox.builder().heap("1k").build();

    record Page(String url, Instant fetched, List<Integer> sizes) implements Located {}

    record Box<T>(T content) {}

    interface Located {}

    record Anything(Located content) {}

    /** Apart from the test, whose sandboxes a child should not build. */
    static final class Functions {
        private static String remembered = "";

        private Functions() {}

        static Page page(Page page) {
            return page;
        }

        static String text(String text) {
            return text;
        }

        static byte[] bytes(byte[] bytes) {
            return bytes;
        }

        static byte[] zeros(int length) {
            return new byte[length];
        }

        static List<Page> pages(int count) {
            return Collections.nCopies(count, new Page("x".repeat(1000), Instant.EPOCH, List.of()));
        }

        static Map<Page, List<Optional<Set<Long>>>> nested(Map<Page, List<Optional<Set<Long>>>> value) {
            return value;
        }

        static int count(List<? extends Page> pages) {
            return pages.size();
        }

        static long twice(long number) {
            return 2 * number;
        }

        private static void remember(String text) {
            remembered = text;
        }

        static String recall(int unused) {
            return remembered;
        }

        static InputStream open(String text) {
            return new ByteArrayInputStream(text.getBytes(UTF_8));
        }

        static Box<Page> box(Page page) {
            return new Box<>(page);
        }

        static <T> T same(T value) {
            return value;
        }

        static Anything wrap(Page page) {
            return new Anything(page);
        }

        static Object unwrap(Anything anything) {
            return anything.content();
        }

        static int print(int bytes) throws IOException {
            byte[] noise = new byte[bytes];
            new Random(1).nextBytes(noise);
            new FileOutputStream(FileDescriptor.out).write(noise);
            new FileOutputStream(FileDescriptor.err).write(noise);
            System.gc();
            Thread.currentThread().interrupt();
            return System.in.read();
        }

        static int increment(int number) {
            return number + 1;
        }
    }

    private final Page page = new Page("/a", Instant.parse("2026-01-02T03:04:05.678Z"), List.of(1, 2));

    @AfterAll
    static void close() {
        sandbox.close();
        withoutChildren.close();
    }

    @Test
    void valuesArriveEqualWithTheirDeclaredTypes() throws InterruptedException {
        var nested = Map.of(page, Arrays.asList(Optional.of(Set.of(1L)), Optional.<Set<Long>>empty(), null));

        assertThat(sandbox.call(Functions::page, page)).isEqualTo(page);
        assertThat(sandbox.call(Functions::page, null)).isNull();
        assertThat(sandbox.call(Functions::nested, nested)).isEqualTo(nested);
        assertThat(sandbox.call(Functions::count, List.of(page, page))).isEqualTo(2);
        assertThat(sandbox.call(Functions::twice, 21L)).isEqualTo(42L);
        assertThat(sandbox.<String, Integer, RuntimeException>call(Integer::parseInt, "7"))
                .isEqualTo(7);
        assertThat(sandbox.call((String text) -> text.length(), "four")).isEqualTo(4);
    }

    @Test
    void textArrivesExactly() throws InterruptedException {
        for (String text : List.of("", "\0ÿ€\uD83D\uDE00", "half \uD83D", "\uDE00\uD83D\uDE00")) {
            assertThat(sandbox.call(Functions::text, text)).isEqualTo(text);
        }
    }

    @Test
    void aProcedureRunsInTheChildAndAnyResultIsIgnored() throws InterruptedException {
        sandbox.run(Functions::remember, "tea");
        sandbox.run(Functions::open, "a result that could not be sent");

        assertThat(sandbox.call(Functions::recall, 0)).isEqualTo("tea");
        assertThat(Functions.recall(0)).isEmpty();
    }

    @Test
    void bytesAndTextMayFillTheLimitExactly() throws InterruptedException {
        byte[] bytes = new byte[LIMIT];
        new Random(1).nextBytes(bytes);
        String text = "\"".repeat(LIMIT);

        assertThat(Arrays.equals(sandbox.call(Functions::bytes, bytes), bytes)).isTrue();
        assertThat(sandbox.call(Functions::text, text).equals(text)).isTrue();
    }

    @Test
    void aValueOverItsLimitIsRefusedAndTheChildLives() throws InterruptedException {
        long child = sandbox.call(ChildFunctions::pid, 0);

        assertThatThrownBy(() -> sandbox.call(Functions::bytes, new byte[LIMIT + 1]))
                .isInstanceOf(PayloadTooLargeException.class)
                .hasMessageContainingAll("argument of SandboxValuesTest.Functions::bytes", "3 MiB", "maxArgumentBytes");
        assertThatThrownBy(() -> sandbox.call(
                        Functions::page, new Page("", Instant.EPOCH, Collections.nCopies(Integer.MAX_VALUE, 1))))
                .isInstanceOf(PayloadTooLargeException.class);
        assertThatThrownBy(() -> sandbox.call(Functions::zeros, LIMIT + 1))
                .isInstanceOf(PayloadTooLargeException.class)
                .hasMessageContainingAll("result of SandboxValuesTest.Functions::zeros", "3 MiB", "maxResultBytes");
        assertThatThrownBy(() -> sandbox.call(Functions::pages, Integer.MAX_VALUE))
                .isInstanceOf(PayloadTooLargeException.class);
        assertThat(sandbox.call(ChildFunctions::pid, 0)).isEqualTo(child);
    }

    @Test
    void neitherOutputNorInputNorAnInterruptInTheChildDisturbsTheChannel() throws Exception {
        long child = sandbox.call(ChildFunctions::pid, 0);

        assertThat(sandbox.call(Functions::print, 1 << 20)).isEqualTo(-1);
        assertThat(sandbox.call(ChildFunctions::pid, 0)).isEqualTo(child);
    }

    @Test
    void aFunctionThatIsNotStaticIsRefusedAtOnce() {
        String prefix = page.url();
        var object = new Sandbox.Function<String, String, RuntimeException>() {
            @Override
            public String apply(String text) {
                return text;
            }
        };

        assertThatIllegalArgumentException()
                .isThrownBy(() -> withoutChildren.call(text -> prefix + text, "a"))
                .withMessageContainingAll("SandboxValuesTest::lambda captures a java.lang.String", "static method");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> withoutChildren.call(page::equals, page))
                .withMessageContaining("captures a dev.cordon.sandbox.SandboxValuesTest$Page");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> withoutChildren.call(String::length, "a"))
                .withMessageContaining("String::length is not a static method");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> withoutChildren.call(object, "a"))
                .withMessageContainingAll("is an instance of", "static method");
    }

    @Test
    void aTypeThatCannotCrossIsRefusedAtOnce() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> withoutChildren.call(Functions::open, "a"))
                .withMessageContainingAll("result of", "java.io.InputStream", "Use data instead");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> withoutChildren.call(Functions::box, page))
                .withMessageContainingAll("Box<", "a record that is not generic");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> withoutChildren.call(Functions::same, page))
                .withMessageContaining("The class of T is not known");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> withoutChildren.call(pages -> pages.size(), List.of(page)))
                .withMessageContaining("Refer to a static method that declares it");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> withoutChildren.call(Functions::unwrap, new Anything(page)))
                .withMessageContainingAll("argument of", "Make an interface or abstract class sealed");
    }

    @Test
    void aResultThatTheCodecCannotReadBackIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> sandbox.call(Functions::wrap, page))
                .withMessageContainingAll("result of", "Make an interface or abstract class sealed");
    }

    @Test
    void theCodecIsMadeInBothJvms() throws InterruptedException {
        int added = 10;
        try (Sandbox custom =
                Sandbox.builder().codec(() -> new AddingCodec(added)).build()) {
            assertThat(custom.call(Functions::increment, 0)).isEqualTo(21);
        }
    }

    @Test
    void wrongSettingsAreRefusedWithTheCure() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Sandbox.builder().heap("64 MB"))
                .withMessageContaining("like 128m");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Sandbox.builder().jvmOptions("-Xmx1g"))
                .withMessageContaining("heap setting");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Sandbox.builder().jvmOptions("--add-modules", "java.sql"))
                .withMessageContaining("one word");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Sandbox.builder().processes(0))
                .withMessageContaining("from 1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Sandbox.builder()
                        .codec(() -> new AddingCodec(hashCode()))
                        .build())
                .withMessageContainingAll("captures a dev.cordon.sandbox.SandboxValuesTest", "inside the factory");
    }

    private record AddingCodec(int added) implements PayloadCodec {
        @Override
        public <T> void encode(T payload, Class<T> type, OutputStream out) throws IOException {
            out.write((Integer) payload + added);
        }

        @Override
        public <T> T decode(byte[] bytes, Class<T> type) {
            return type.cast((int) bytes[0]);
        }
    }
}
