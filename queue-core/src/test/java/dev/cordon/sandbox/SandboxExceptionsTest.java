package dev.cordon.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.cordon.PermanentFailure;
import dev.cordon.Snooze;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** What the caller sees when the function throws. */
class SandboxExceptionsTest {
    private static final Sandbox sandbox =
            Sandbox.builder().heap("64m").processes(1).build();

    static final class StatusException extends IOException {
        final int status;
        final Thread thread = Thread.currentThread();
        final Class<?> type = ObjectMapper.class;
        final BigDecimal amount = new BigDecimal("1.50");

        StatusException(int status, Throwable cause) {
            super("Status " + status, cause);
            this.status = status;
        }
    }

    static final class Rejected extends PermanentFailure {
        Rejected(int length) {
            super("x".repeat(length));
        }
    }

    @SuppressWarnings("DoNotCallSuggester")
    static final class Functions {
        private Functions() {}

        static void fetch(int status) throws StatusException {
            var failure = new StatusException(status, new IllegalStateException("reset"));
            failure.addSuppressed(new UncheckedIOException(new IOException("not closed")));
            throw failure;
        }

        static void parse(String json) throws IOException {
            new ObjectMapper().readTree(json);
        }

        static int length(String text) {
            return text.length();
        }

        static void snooze(Duration duration) {
            throw new CompletionException(new Snooze(duration));
        }

        static void snoozeKey(Duration duration) {
            throw Snooze.wholeKey(duration);
        }

        static void reject(int length) {
            throw new CompletionException("wrapped", new Rejected(length));
        }

        static void circle(int unused) {
            var first = new IllegalStateException("first");
            throw (IllegalStateException) first.initCause(new IllegalArgumentException("second", first));
        }

        static void wrap(int times) {
            RuntimeException failure = new IllegalStateException("0");
            for (int count = 1; count <= times; count++) {
                failure = new IllegalStateException("" + count, failure);
            }
            throw failure;
        }

        static int recurse(int depth) {
            return depth < 0 ? 0 : recurse(depth + 1) + 1;
        }
    }

    @AfterAll
    static void close() {
        sandbox.close();
    }

    @Test
    void anExceptionThatNamesAClassKeepsItsTypeAndItsNumbers() {
        assertThatThrownBy(() -> sandbox.run(Functions::fetch, 503))
                .isInstanceOfSatisfying(StatusException.class, thrown -> {
                    assertThat(thrown.type).isEqualTo(Void.class);
                    assertThat(thrown.amount).isEqualTo("1.50");
                });
    }

    @Test
    void aCheckedExceptionIsCaughtByItsOwnTypeWithItsFieldsAndBothStacks() throws InterruptedException {
        StatusException caught = null;
        try {
            sandbox.run(Functions::fetch, 503);
        } catch (StatusException e) {
            caught = e;
        }

        assertThat(caught).hasMessage("Status 503").hasRootCauseMessage("reset");
        assertThat(caught.status).isEqualTo(503);
        assertThat(caught.thread).isNull();
        assertThat(caught.getSuppressed()).singleElement().isInstanceOf(UncheckedIOException.class);
        assertThat(Stream.of(caught.getStackTrace()).map(StackTraceElement::getMethodName))
                .startsWith("fetch")
                .contains("aCheckedExceptionIsCaughtByItsOwnTypeWithItsFieldsAndBothStacks");
    }

    @Test
    void aMessageThatIsWorkedOutOnDemandArrivesToo() {
        assertThatThrownBy(() -> sandbox.run(Functions::parse, "{]"))
                .isInstanceOf(JsonParseException.class)
                .hasMessage(catchThrowable(() -> Functions.parse("{]")).getMessage());
        assertThatThrownBy(() -> sandbox.call(Functions::length, null))
                .isInstanceOf(NullPointerException.class)
                .hasMessageContaining("String.length()");
    }

    @Test
    void aSnoozeAndAPermanentFailureKeepTheirMeaning() {
        assertThatThrownBy(() -> sandbox.run(Functions::snooze, Duration.ofMinutes(7)))
                .cause()
                .isInstanceOfSatisfying(
                        Snooze.class, snooze -> assertThat(snooze.duration()).hasMinutes(7));
        assertThatThrownBy(() -> sandbox.run(Functions::snoozeKey, Duration.ofMinutes(7)))
                .isInstanceOfSatisfying(
                        Snooze.class,
                        snooze -> assertThat(snooze.isForWholeKey()).isTrue());
        assertThatThrownBy(() -> sandbox.run(Functions::reject, 3)).hasCauseExactlyInstanceOf(Rejected.class);
    }

    @Test
    void aHugeExceptionIsCutAndArrivesAsItsNearestSuperclass() {
        Throwable cause =
                catchThrowable(() -> sandbox.run(Functions::reject, 5 << 20)).getCause();

        assertThat(cause)
                .isInstanceOf(PermanentFailure.class)
                .hasMessageStartingWith(Rejected.class.getName() + ": xxx");
        assertThat(cause.getMessage()).hasSizeLessThan(3000);
        assertThat(cause.getStackTrace()[0].getMethodName()).isEqualTo("reject");
    }

    @Test
    void aCircularOrVeryLongChainOfCausesArrives() {
        Throwable circular = catchThrowable(() -> sandbox.run(Functions::circle, 0));

        assertThat(circular.getCause().getMessage()).isEqualTo("second");
        assertThatThrownBy(() -> sandbox.run(Functions::wrap, 5000))
                .isInstanceOf(IllegalStateException.class)
                .hasMessage("5000");
    }

    @Test
    void aChildIsReplacedAfterAnError() throws InterruptedException {
        long child = sandbox.call(ChildFunctions::pid, 0);

        assertThatThrownBy(() -> sandbox.call(Functions::recurse, 0)).isInstanceOf(StackOverflowError.class);

        assertThat(sandbox.call(ChildFunctions::pid, 0)).isNotEqualTo(child);
        assertThat(ProcessHandle.of(child)).isEmpty();
    }

    @Test
    void aChildIsReplacedAfterTwentyExceptionsInARow() throws InterruptedException {
        long child = sandbox.call(ChildFunctions::pid, 0);

        assertThat(childAfterFailures(19)).isEqualTo(child);
        assertThat(childAfterFailures(19)).isEqualTo(child);
        assertThat(childAfterFailures(20)).isNotEqualTo(child);
    }

    private static long childAfterFailures(int failures) throws InterruptedException {
        for (int count = 0; count < failures; count++) {
            assertThatThrownBy(() -> sandbox.run(Functions::fetch, 500)).isInstanceOf(StatusException.class);
        }
        return sandbox.call(ChildFunctions::pid, 0);
    }
}
