package dev.cordon.sandbox;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.JacksonCodec;
import dev.cordon.PayloadCodec;
import dev.cordon.sandbox.RunningCalls.Running;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** How children are shared, stopped and let go. */
class SandboxPoolTest {
    @AutoClose
    private final RunningCalls running = new RunningCalls();

    @AutoClose
    private final Sandbox sandbox = Sandbox.builder().heap("48m").processes(1).build();

    SandboxPoolTest() throws IOException {}

    private record Caller(Thread thread, FutureTask<Long> call) {
        static Caller start(ThreadFactory threads, Callable<Long> work) {
            FutureTask<Long> call = new FutureTask<>(work);
            Thread thread = threads.newThread(call);
            thread.start();
            return new Caller(thread, call);
        }

        static Caller start(Callable<Long> work) {
            return start(Thread::new, work);
        }

        Caller awaitBlocked() {
            long deadline = System.nanoTime() + SECONDS.toNanos(20);
            while (thread.getState() != Thread.State.WAITING) {
                assertThat(deadline - System.nanoTime()).isPositive();
                Thread.onSpinWait();
            }
            return this;
        }

        long result() throws Exception {
            return call.get(20, SECONDS);
        }

        void assertThrows(Class<? extends Throwable> type) {
            assertThatThrownBy(this::result).hasCauseInstanceOf(type);
        }

        void interrupt() {
            thread.interrupt();
            assertThrows(InterruptedException.class);
        }
    }

    static Stream<ThreadFactory> platformAndVirtualThreads() throws ReflectiveOperationException {
        if (Runtime.version().feature() < 21) {
            return Stream.of(Executors.defaultThreadFactory());
        }
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        Object virtual =
                Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
        return Stream.of(Executors.defaultThreadFactory(), (ThreadFactory) virtual);
    }

    @ParameterizedTest
    @MethodSource("platformAndVirtualThreads")
    void anInterruptEndsAWaitAndKillsOnlyTheCallersOwnChild(ThreadFactory threads) throws Exception {
        Caller spinning = Caller.start(threads, () -> {
            sandbox.run(ChildFunctions::spin, running.port());
            return 0L;
        });
        Running child = running.next();
        Caller waiting = Caller.start(threads, () -> sandbox.call(ChildFunctions::pid, 0));
        Caller patient = Caller.start(threads, () -> sandbox.call(ChildFunctions::pid, 0));

        waiting.awaitBlocked().interrupt();
        assertThat(ProcessHandle.of(child.pid())).isPresent();

        spinning.interrupt();
        assertThat(ProcessHandle.of(child.pid())).isEmpty();
        assertThat(patient.result()).isNotEqualTo(child.pid());
    }

    @Test
    void theProcessesThatAChildStartedAreKilledWithIt() throws Exception {
        Caller caller = Caller.start(() -> sandbox.call(Grandchild::start, running.port()));
        Running grandchild = running.next();

        caller.interrupt();

        grandchild.awaitEnd();
    }

    static final class Grandchild {
        private Grandchild() {}

        static long start(int port) throws IOException, InterruptedException {
            String java =
                    Path.of(System.getProperty("java.home"), "bin", "java").toString();
            return new ProcessBuilder(
                            java, "-cp", System.getProperty("java.class.path"), Grandchild.class.getName(), "" + port)
                    .inheritIO()
                    .start()
                    .waitFor();
        }

        public static void main(String[] arguments) throws IOException {
            ChildFunctions.awaitRelease(Integer.parseInt(arguments[0]));
        }
    }

    @Test
    void aChildThatIsStillStartingIsKeptForTheNextCall() throws Exception {
        try (Sandbox slow = Sandbox.builder()
                .jvmOptions("-Dcodec.port=" + running.port())
                .codec(SandboxPoolTest::slowCodec)
                .build()) {
            Caller impatient = Caller.start(() -> slow.call(ChildFunctions::pid, 0));
            Running starting = running.next();

            impatient.interrupt();
            starting.release();

            assertThat(slow.call(ChildFunctions::pid, 0)).isEqualTo(starting.pid());
        }
    }

    private static PayloadCodec slowCodec() {
        Integer port = Integer.getInteger("codec.port");
        try {
            if (port != null) {
                ChildFunctions.awaitRelease(port);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new JacksonCodec();
    }

    @Test
    void callsRunSideBySideInNoMoreChildrenThanAllowed() throws Exception {
        try (Sandbox two = Sandbox.builder().heap("48m").processes(2).build()) {
            List<Caller> callers = new ArrayList<>();
            for (int count = 0; count < 8; count++) {
                callers.add(Caller.start(() -> two.call(ChildFunctions::awaitRelease, running.port())));
            }
            for (int pair = 0; pair < 4; pair++) {
                for (Running call : List.of(running.next(), running.next())) {
                    call.release();
                }
            }

            Set<Long> children = new HashSet<>();
            for (Caller caller : callers) {
                children.add(caller.result());
            }
            assertThat(children).hasSize(2);
        }
    }

    @Test
    void anIdleChildIsLetGoAndALaterCallStartsAnother() throws Exception {
        try (Sandbox brief =
                Sandbox.builder().idleTimeout(Duration.ofMillis(20)).build()) {
            brief.run(ChildFunctions::report, running.port());
            Running first = running.next();

            first.awaitEnd();

            assertThat(brief.call(ChildFunctions::pid, 0)).isNotEqualTo(first.pid());
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aChildOutlivesTheSignalThatAsksItsServiceToStop() throws Exception {
        Caller caller = Caller.start(() -> sandbox.call(ChildFunctions::awaitRelease, running.port()));
        Running child = running.next();

        ProcessHandle.of(child.pid()).orElseThrow().destroy();
        child.release();

        assertThat(caller.result()).isEqualTo(child.pid());
        assertThat(sandbox.call(ChildFunctions::pid, 0)).isEqualTo(child.pid());
    }

    @Test
    void closingKillsTheChildrenAndBlamesNoCall() throws Exception {
        Caller busy = Caller.start(() -> sandbox.call(ChildFunctions::awaitRelease, running.port()));
        Running child = running.next();
        Caller waiting =
                Caller.start(() -> sandbox.call(ChildFunctions::pid, 0)).awaitBlocked();

        sandbox.close();

        assertThat(ProcessHandle.of(child.pid())).isEmpty();
        busy.assertThrows(SandboxUnavailableException.class);
        waiting.assertThrows(SandboxUnavailableException.class);
        assertThatThrownBy(() -> sandbox.call(ChildFunctions::pid, 0))
                .isInstanceOf(SandboxUnavailableException.class)
                .hasMessageContaining("closed");
    }
}
