package dev.cordon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Random;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SizeCapTest {
    private static final int LIMIT = 20 * 1024;
    private static final SizeCap CAP = SizeCap.of(LIMIT);

    /** Each way to consume a whole stream. */
    enum Reading {
        BYTE_BY_BYTE,
        INTO_AN_ARRAY,
        WHILE_AVAILABLE,
        ALL_BYTES,
        N_BYTES,
        SKIP,
        TRANSFER;

        long count(InputStream in) throws Exception {
            return switch (this) {
                case BYTE_BY_BYTE -> sum(() -> in.read() < 0 ? -1 : 1);
                case INTO_AN_ARRAY -> sum(() -> in.read(new byte[999]));
                case WHILE_AVAILABLE -> sum(() -> in.available() > 0 ? in.read(new byte[in.available()]) : -1);
                case ALL_BYTES -> in.readAllBytes().length;
                case N_BYTES -> in.readNBytes(2 * LIMIT).length;
                case SKIP -> in.skip(Long.MAX_VALUE);
                case TRANSFER -> in.transferTo(OutputStream.nullOutputStream());
            };
        }

        private static long sum(Callable<Integer> step) throws Exception {
            long total = 0;
            for (int count = step.call(); count > 0; count = step.call()) {
                total += count;
            }
            return total;
        }
    }

    @ParameterizedTest
    @EnumSource
    void contentOfExactlyTheCapPasses(Reading reading) throws Exception {
        InputStream in = CAP.stream(new Source(LIMIT), LIMIT);

        assertThat(reading.count(in)).isEqualTo(LIMIT);
        assertThat(in.read()).isEqualTo(-1);
    }

    @ParameterizedTest
    @EnumSource
    void oneByteMoreFailsClosesTheSourceAndKeepsFailing(Reading reading) {
        var source = new Source(LIMIT + 1);
        InputStream in = CAP.stream(source);

        assertThatThrownBy(() -> reading.count(in)).isInstanceOf(SizeCapExceededException.class);
        assertThat(source.closed).isTrue();
        assertThatThrownBy(() -> reading.count(in)).isInstanceOf(SizeCapExceededException.class);
    }

    @Test
    void bytesPassUnchangedEvenUnderTheLargestCap() throws IOException {
        var source = new Source(LIMIT);
        try (InputStream in = SizeCap.of(Long.MAX_VALUE).stream(source, -1)) {
            assertThat(in.available()).isEqualTo(LIMIT);
            assertThat(in.readAllBytes()).isEqualTo(content(LIMIT));
        }
        assertThat(source.closed).isTrue();
    }

    @Test
    void aFalselySmallDeclarationIsFoundOutOneBytePastTheCap() throws IOException {
        var source = new Source(10 * LIMIT);
        InputStream in = CAP.stream(source, 10);

        assertThatThrownBy(in::readAllBytes)
                .hasMessage("Content is more than 20 KiB; the limit is 20 KiB. "
                        + "Fetch less of it, or raise the limit with SizeCap.of(bytes).");
        assertThat(source.consumed()).isEqualTo(LIMIT + 1);
    }

    @Test
    void aDeclaredExcessIsRefusedUnread() {
        var source = new Source(10);

        assertThatThrownBy(() -> SizeCap.defaults().stream(source, 22_800_000))
                .isInstanceOf(SizeCapExceededException.class)
                .hasMessageStartingWith("Content is declared as 22.8 MB; the limit is 5 MiB.");
        assertThat(source.consumed()).isZero();
        assertThat(source.closed).isTrue();
    }

    @Test
    void aFailureToCloseDoesNotHideTheRefusal() {
        var failure = new IOException("cannot close");
        var source = new ByteArrayInputStream(new byte[LIMIT + 1]) {
            @Override
            public void close() throws IOException {
                throw failure;
            }
        };

        assertThatThrownBy(CAP.stream(source)::readAllBytes)
                .isInstanceOf(SizeCapExceededException.class)
                .hasSuppressedException(failure);
    }

    @Test
    void aResetCannotRewindTheSourceBehindTheCount() {
        InputStream in = CAP.stream(new Source(LIMIT));
        in.mark(LIMIT);

        assertThat(in.markSupported()).isFalse();
        assertThatIOException().isThrownBy(in::reset);
    }

    @Test
    void bytesReadAgainFromABufferCountOnce() throws IOException {
        var in = new BufferedInputStream(CAP.stream(new Source(LIMIT)));
        in.mark(LIMIT + 1);
        in.skipNBytes(LIMIT);
        in.reset();

        assertThat(in.readAllBytes()).isEqualTo(content(LIMIT));
    }

    @Test
    void aCapIsAValueOfAtLeastOneByte() {
        SizeCap fiveMebibytes = SizeCap.of(5 << 20);

        assertThat(SizeCap.defaults())
                .isEqualTo(fiveMebibytes)
                .hasSameHashCodeAs(fiveMebibytes)
                .isNotEqualTo(CAP)
                .hasToString("SizeCap[5 MiB]");
        assertThatIllegalArgumentException().isThrownBy(() -> SizeCap.of(0)).withMessageContaining("at least 1");
    }

    private static byte[] content(int size) {
        byte[] content = new byte[size];
        new Random(1).nextBytes(content);
        return content;
    }

    private static final class Source extends ByteArrayInputStream {
        boolean closed;

        Source(int size) {
            super(content(size));
        }

        int consumed() {
            return pos;
        }

        @Override
        public void close() {
            closed = true;
        }
    }
}
