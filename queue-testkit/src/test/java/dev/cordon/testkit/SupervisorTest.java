package dev.cordon.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "Uses POSIX signals")
class SupervisorTest {
    private static final int KILLED = 137;
    private static final int TERMINATED = 143;

    @Test
    void aProcessThatSucceedsIsNotRestartedAndGetsItsArgumentsAndOptions() {
        try (var child = Supervisor.of(Echo.class)
                .jvmOptions("-Dgreeting=hello", "-XX:+UseG1GC")
                .arguments("two words", "")
                .start()) {
            awaitEnd(child);

            assertThat(child.exitCodes()).containsExactly(0);
            assertThat(child.output()).contains("hello [two words, ] \u00e9 input -1");
            assertThatIllegalStateException().isThrownBy(child::kill).withMessageContaining("[0]");
        }
    }

    @Test
    void aFailingProgramIsRestartedUpToTheLimitAndEveryProcessIsLogged(@TempDir Path directory) {
        Path log = directory.resolve("logs/child.log");
        try (var child = Supervisor.of(Throws.class).log(log).maxRestarts(2).start()) {
            awaitEnd(child);

            assertThat(child.exitCodes()).containsExactly(1, 1, 1);
            assertThat(child.output().lines())
                    .filteredOn("Exception in thread \"main\" java.lang.IllegalStateException: broken"::equals)
                    .hasSize(3);
            assertThat(log).hasContent(child.output());
        }
    }

    @Test
    void aProcessGoesOnAfterMainReturnsWhileItHasOtherThreads() {
        try (var child = Supervisor.of(OutlivesMain.class).maxRestarts(0).start()) {
            awaitEnd(child);

            assertThat(child.exitCodes()).containsExactly(7);
        }
    }

    @Test
    void aProcessThatFillsItsHeapDiesAndIsRestarted() {
        try (var child =
                Supervisor.of(FillsHeap.class).heap("16m").maxRestarts(1).start()) {
            awaitEnd(child);

            assertThat(child.exitCodes()).containsExactly(3, 3);
        }
    }

    @Test
    void aKilledProcessIsReplaced() {
        try (var child = ready(Supervisor.of(Idles.class).start())) {
            long first = child.pid();

            child.kill();

            assertThat(child.exitCodes()).containsExactly(KILLED);
            assertThat(child.pid()).isNotEqualTo(first);
            assertThat(ready(child).output()).doesNotContain("drained");
        }
    }

    @Test
    void aFrozenProcessDoesNothingUntilThawed() {
        try (var child = ready(Supervisor.of(Idles.class).start())) {
            child.freeze();
            await().until(() -> ProcessTable.isStopped(child.pid()));

            child.thaw();
            await().until(() -> !ProcessTable.isStopped(child.pid()));

            assertThat(child.exitCodes()).isEmpty();
        }
    }

    @Test
    void theSuccessorOfAFrozenProcessRunsAndCanBeFrozenInTurn() {
        try (var child = ready(Supervisor.of(Idles.class).start())) {
            child.freeze();
            child.kill();
            ready(child).freeze();

            await().until(() -> ProcessTable.isStopped(child.pid()));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void terminatingRunsShutdownHooksAndEndsTheRestarts(boolean frozen) {
        try (var child = ready(Supervisor.of(Idles.class).start())) {
            if (frozen) {
                child.freeze();
            }

            assertThat(child.terminate()).isEqualTo(TERMINATED);
            assertThat(child.output()).contains("drained");
            assertThat(child.isRunning()).isFalse();
            assertThat(child.terminate()).isEqualTo(TERMINATED);
            assertThat(child.exitCodes()).containsExactly(TERMINATED);
        }
    }

    @Test
    void aProcessThatOutlastsItsGraceIsKilled() {
        try (var child = ready(Supervisor.of(WillNotStop.class).start())) {
            assertThat(child.terminate(Duration.ofMillis(50))).isEqualTo(KILLED);
        }
    }

    @Test
    void closingKillsWithoutARestart() {
        var child = Supervisor.of(Idles.class).start();

        child.close();

        assertThat(child.isRunning()).isFalse();
        assertThat(child.exitCodes()).containsExactly(KILLED);
        assertThat(ProcessHandle.of(child.pid())).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"idle", "frozen", "out of memory"})
    void aProcessEndsWhenItsParentIsKilled(String condition, @TempDir Path directory) throws Exception {
        try (var parent = ready(Supervisor.of(Parent.class)
                .arguments(condition, directory.resolve("orphan.log").toString())
                .maxRestarts(0)
                .start())) {
            long orphan = Long.parseLong(parent.output().replaceFirst("(?s).*child (\\d+).*", "$1"));
            assertThat(ProcessTable.hasEnded(orphan)).isFalse();

            parent.kill();

            await().until(() -> ProcessTable.hasEnded(orphan));
        }
    }

    @Test
    void mistakesAreRefusedBeforeAnythingStarts() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Supervisor.of(String.class))
                .withMessageContaining("public static void main");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Supervisor.of(Idles.class).heap("128 MB"))
                .withMessageContaining("128m");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Supervisor.of(Idles.class).maxRestarts(-1))
                .withMessageContaining("at least 0");
    }

    private static ConditionFactory await() {
        return Awaitility.await().pollInterval(10, MILLISECONDS).atMost(60, SECONDS);
    }

    private static void awaitEnd(Supervisor child) {
        await().until(() -> !child.isRunning());
    }

    private static Supervisor ready(Supervisor child) {
        await().untilAsserted(() -> assertThat(child.output()).contains("ready " + child.pid()));
        return child;
    }

    private static void announceAndIdle() throws InterruptedException {
        System.out.println("ready " + ProcessHandle.current().pid());
        new CountDownLatch(1).await(5, MINUTES);
    }

    static final class Echo {
        public static void main(String[] arguments) throws Exception {
            System.out.printf(
                    "%s %s \u00e9 input %s%n", System.getProperty("greeting"), List.of(arguments), System.in.read());
        }
    }

    static final class Throws {
        @SuppressWarnings("DoNotCallSuggester")
        public static void main(String[] arguments) {
            throw new IllegalStateException("broken");
        }
    }

    static final class OutlivesMain {
        public static void main(String[] arguments) {
            Thread main = Thread.currentThread();
            new Thread(() -> {
                        try {
                            main.join();
                            System.exit(7);
                        } catch (InterruptedException e) {
                            throw new IllegalStateException(e);
                        }
                    })
                    .start();
        }
    }

    static final class Idles {
        public static void main(String[] arguments) throws InterruptedException {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("drained")));
            announceAndIdle();
        }
    }

    static final class WillNotStop {
        public static void main(String[] arguments) throws InterruptedException {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> LockSupport.parkNanos(MINUTES.toNanos(5))));
            announceAndIdle();
        }
    }

    static final class FillsHeap {
        static Object[] hoard;

        public static void main(String[] arguments) throws Exception {
            // Once the heap is full nothing can be allocated or loaded, so all that follows is prepared first.
            var out = new FileOutputStream(FileDescriptor.out);
            byte[] ready = ("ready " + ProcessHandle.current().pid() + "\n").getBytes(UTF_8);
            long idle = MINUTES.toNanos(5);
            out.write(ready, 0, 0);
            LockSupport.parkNanos(1);
            for (int size = 1 << 16; size > 0; size /= 2) {
                allocateArraysOf(size);
            }
            out.write(ready);
            LockSupport.parkNanos(idle);
        }

        private static void allocateArraysOf(int size) {
            try {
                for (int i = 0; i < 1_000_000; i++) {
                    Object[] link = new Object[size];
                    link[0] = hoard;
                    hoard = link;
                }
            } catch (OutOfMemoryError full) {
                // The caller fills what is left with smaller arrays.
            }
        }
    }

    static final class Parent {
        public static void main(String[] arguments) throws InterruptedException {
            Class<?> program = arguments[0].equals("out of memory") ? FillsHeap.class : Idles.class;
            Supervisor child = ready(Supervisor.of(program)
                    .heap("16m")
                    .jvmOptions("-XX:-ExitOnOutOfMemoryError")
                    .log(Path.of(arguments[1]))
                    .start());
            if (arguments[0].equals("frozen")) {
                child.freeze();
            }
            System.out.println("child " + child.pid());
            announceAndIdle();
        }
    }
}
