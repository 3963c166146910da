package dev.cordon.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.PayloadCodec;
import dev.cordon.PayloadTooLargeException;
import dev.cordon.PermanentFailure;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.testkit.ForkResult.Outcome;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ForkTest {
    private static final TaskKind<Integer> MEGABYTES = TaskKind.of("megabytes", Integer.class);
    private static final Task<Integer> ANY = MEGABYTES.task(1);

    record Rows(List<Map<String, String>> rows) {}

    @Test
    void theSameInputKillsASmallHeapAndPassesThroughALargeOne() throws InterruptedException {
        Fork<Integer> fork = Fork.of(MEGABYTES.task(80), (size, run) -> {
            run.checkpoint(new byte[size << 20].length);
            System.out.println(
                    run.kind() + " held " + run.lastCheckpoint(Integer.class).orElseThrow());
        });

        ForkResult small = fork.run();
        ForkResult large = fork.heap("256m").run();

        assertThat(small.died()).isTrue();
        assertThat(small.outcome()).isEqualTo(Outcome.OUT_OF_MEMORY);
        assertThat(small.detail()).isEqualTo("java.lang.OutOfMemoryError: Java heap space");
        assertThat(large.succeeded()).isTrue();
        assertThat(large.output()).contains("megabytes held " + (80 << 20));
    }

    @Test
    void aHandlerMayReturnWithItsThreadInterrupted() throws InterruptedException {
        assertThat(Fork.of(
                                MEGABYTES.task(1),
                                (size, run) -> Thread.currentThread().interrupt())
                        .run()
                        .succeeded())
                .isTrue();
    }

    @Test
    void aPayloadThatKillsTheDecoderIsADeath() throws InterruptedException {
        Task<Rows> task = TaskKind.of("rows", Rows.class).task(new Rows(Collections.nCopies(340_000, Map.of())));

        ForkResult result = Fork.of(task, (rows, run) -> System.out.println("reached"))
                .heap("12m")
                .run();

        assertThat(result.outcome()).isEqualTo(Outcome.OUT_OF_MEMORY);
        assertThat(result.output()).doesNotContain("reached");
    }

    @Test
    void aWrappedErrorThatTheJvmSurvivesIsADeathToo() throws InterruptedException {
        ForkResult result = Fork.of(
                        ANY,
                        (size, run) -> CompletableFuture.supplyAsync(() -> ByteBuffer.allocateDirect(8 << 20))
                                .join())
                .jvmOptions("-XX:MaxDirectMemorySize=4m")
                .run();

        assertThat(result.outcome()).isEqualTo(Outcome.OUT_OF_MEMORY);
        assertThat(result.detail()).contains("direct buffer memory");
    }

    @Test
    void aFailureIsNamedAndShownAsTextAfterTheEndOfTheOutput() throws InterruptedException {
        String captured = "no\nsuch\u001B[2J page";

        ForkResult result = Fork.of(ANY, (size, run) -> {
                    System.out.println("first" + "\u0007x\n".repeat(100_000));
                    new Thread(new Semaphore(0)::acquireUninterruptibly).start();
                    throw new CompletionException(new PermanentFailure(captured));
                })
                .run();

        assertThat(result.outcome()).isEqualTo(Outcome.FAILED_FOR_GOOD);
        assertThat(result.detail()).isEqualTo("dev.cordon.PermanentFailure: no\\nsuch\\u001B[2J page");
        assertThat(result.output()).hasSize(64 * 1024).doesNotContain("first").contains("ForkTest.java");
        assertThat(result.toString()).doesNotContain("\u0007", "\u001B");
    }

    @Test
    void theQueuesOwnCodecIsUsedAndItsRefusalIsAFailure() throws InterruptedException {
        ForkResult result =
                Fork.of(ANY, (size, run) -> {}).codec(OneWayCodec::new).run();

        assertThat(result.outcome()).isEqualTo(Outcome.FAILED);
        assertThat(result.detail()).isEqualTo("The payload did not decode: java.io.IOException: Got [7]");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void anExitIsADeathWhateverItsCode(int code) throws InterruptedException {
        ForkResult result = Fork.of(ANY, (size, run) -> System.exit(code)).run();

        assertThat(result.died()).isTrue();
        assertThat(result).hasToString("EXITED: The JVM ended with exit code " + code + ".");
    }

    @Test
    void aHandlerThatOutlastsItsKindsTimeoutIsKilled() throws InterruptedException {
        Task<Integer> task = MEGABYTES.timeout(Duration.ofMillis(200)).task(1);
        List<ProcessHandle> before = ProcessHandle.current().children().toList();

        ForkResult result = Fork.of(task, (size, run) -> new Semaphore(0).acquireUninterruptibly())
                .run();

        assertThat(result).hasToString("TIMED_OUT: It was killed after 200 ms.");
        assertThat(result.died()).isFalse();
        assertThat(ProcessHandle.current().children()).isSubsetOf(before);
    }

    @Test
    void mistakesOfTheTestAreNotBlamedOnTheInput() {
        assertThatThrownBy(() -> Fork.of(ANY, (size, run) -> {}).heap("64 MB")).hasMessageContaining("like 128m");
        assertThatThrownBy(() -> Fork.of(ANY, (size, run) -> {}).heap("1k").run())
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll("never got as far as the payload", "Too small maximum heap");
        assertThatThrownBy(() ->
                        Fork.of(ANY, (size, run) -> System.out.println(this)).run())
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("captures a dev.cordon.testkit.ForkTest");
        assertThatThrownBy(() -> Fork.of(TaskKind.of("text", String.class).task("x".repeat(2 << 20)), (text, run) -> {})
                        .run())
                .isInstanceOf(PayloadTooLargeException.class)
                .isInstanceOf(IllegalArgumentException.class);
    }

    private static final class OneWayCodec implements PayloadCodec {
        @Override
        public <T> void encode(T payload, Class<T> type, OutputStream out) throws IOException {
            out.write(7);
        }

        @Override
        public <T> T decode(byte[] bytes, Class<T> type) throws IOException {
            throw new IOException("Got " + Arrays.toString(bytes));
        }
    }
}
