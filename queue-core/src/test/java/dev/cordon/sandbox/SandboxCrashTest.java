package dev.cordon.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.cordon.JacksonCodec;
import dev.cordon.PayloadCodec;
import dev.cordon.sandbox.SandboxCrashException.Reason;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Children that die, and children that cannot start. */
class SandboxCrashTest {
    @AutoClose
    private final Sandbox sandbox = Sandbox.builder().heap("48m").processes(1).build();

    private static SandboxCrashException crashOf(ThrowingCallable call) {
        return catchThrowableOfType(SandboxCrashException.class, call);
    }

    private static void hideOutOfMemory(int megabytes) {
        try {
            ChildFunctions.keepMegabytes(megabytes);
        } catch (OutOfMemoryError e) {
            throw new IllegalStateException("hidden");
        }
    }

    private static void allocateDirect(int megabytes) {
        CompletableFuture.supplyAsync(() -> ByteBuffer.allocateDirect(megabytes << 20))
                .join();
    }

    private static void logAndExit(String file) throws IOException {
        Files.writeString(
                Path.of(file), ChildFunctions.pid(0) + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        System.out.println("first" + "x".repeat(200_000));
        System.err.print("last €");
        System.exit(3);
    }

    private static void writeAt(long address) throws ReflectiveOperationException {
        Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        field.setAccessible(true);
        field.getType().getMethod("putAddress", long.class, long.class).invoke(field.get(null), address, 0L);
    }

    @Test
    void aCallThatFillsTheHeapCostsOnlyItsChildEvenIfItCatchesTheError() throws InterruptedException {
        SandboxCrashException crash = crashOf(() -> sandbox.run(SandboxCrashTest::hideOutOfMemory, 100));

        assertThat(crash.reason()).isEqualTo(Reason.OUT_OF_MEMORY);
        assertThat(crash)
                .hasNoCause()
                .hasMessage("SandboxCrashTest::hideOutOfMemory ran out of memory in a child JVM with a heap of 48 MiB "
                        + "(Java heap space).");
        assertThat(sandbox.call(ChildFunctions::keepMegabytes, 20)).isPositive();
    }

    @Test
    void aWrappedOutOfMemoryErrorThatTheChildSurvivesIsACrashToo() {
        SandboxCrashException crash = crashOf(() -> sandbox.run(SandboxCrashTest::allocateDirect, 65));

        assertThat(crash.reason()).isEqualTo(Reason.OUT_OF_MEMORY);
        assertThat(crash).hasNoCause().hasMessageContaining("direct buffer memory");
        assertThat(crash.output()).contains("allocateDirect");
    }

    @Test
    void aCallIsBlamedOnlyOnceItHasKilledAFreshChild(@TempDir Path directory) throws Exception {
        Path log = directory.resolve("log");
        long used = sandbox.call(ChildFunctions::pid, 0);

        SandboxCrashException crash = crashOf(() -> sandbox.run(SandboxCrashTest::logAndExit, log.toString()));

        assertThat(Files.readAllLines(log)).hasSize(2).startsWith("" + used).doesNotHaveDuplicates();
        assertThat(crash.reason()).isEqualTo(Reason.EXITED);
        assertThat(crash).hasMessage("The child JVM that ran SandboxCrashTest::logAndExit ended with exit code 3.");
        assertThat(crash.output()).hasSize(64 * 1024 - 2).endsWith("last €").doesNotContain("first");

        assertThat(crashOf(() -> sandbox.run(SandboxCrashTest::logAndExit, log.toString())))
                .isNotNull();
        assertThat(Files.readAllLines(log)).hasSize(3);
    }

    @Test
    void aCallIsNotBlamedForAnEarlierOnesLeak() throws InterruptedException {
        long leaking = sandbox.call(ChildFunctions::keepMegabytes, 25);

        assertThat(sandbox.call(ChildFunctions::keepMegabytes, 25)).isNotEqualTo(leaking);
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aNativeCrashIsNamedAndLeavesNoFile() {
        SandboxCrashException crash = crashOf(() -> sandbox.run(SandboxCrashTest::writeAt, 0L));

        assertThat(crash).hasMessageContaining("a crash in native code");
        assertThat(crash.output()).contains("SIGSEGV");
        assertThat(Path.of("").toAbsolutePath()).isDirectoryNotContaining("glob:**/hs_err*");
    }

    @Test
    void aChildThatCannotStartIsNobodysFault() {
        try (Sandbox broken =
                Sandbox.builder().jvmOptions("-XX:+NoSuchOption").processes(1).build()) {
            for (int call = 0; call < 2; call++) {
                assertThatThrownBy(() -> broken.call(ChildFunctions::pid, 0))
                        .isInstanceOf(SandboxUnavailableException.class)
                        .hasMessageContainingAll("exit code 1", "Unrecognized VM option 'NoSuchOption'");
            }
        }
    }

    @Test
    void aCodecThatFailsInTheChildIsNobodysFault() {
        try (Sandbox broken = Sandbox.builder()
                .jvmOptions("-Dcodec.fails=true")
                .codec(SandboxCrashTest::codec)
                .build()) {
            assertThatThrownBy(() -> broken.call(ChildFunctions::pid, 0))
                    .isInstanceOf(SandboxUnavailableException.class)
                    .hasMessageContaining("No key file");
        }
    }

    @Test
    void aFunctionThatTheChildCannotLoadIsNobodysFault() throws URISyntaxException {
        Path tests = Path.of(
                getClass().getProtectionDomain().getCodeSource().getLocation().toURI());
        String withoutTests = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> !Path.of(entry).toAbsolutePath().equals(tests))
                .collect(Collectors.joining(File.pathSeparator));

        try (Sandbox broken = Sandbox.builder()
                .jvmOptions("-Djava.class.path=" + withoutTests)
                .build()) {
            assertThatThrownBy(() -> broken.call(ChildFunctions::pid, 0))
                    .isInstanceOf(SandboxUnavailableException.class)
                    .hasMessageContainingAll("cannot load ChildFunctions::pid", "ClassNotFoundException");
        }
    }

    private static PayloadCodec codec() {
        if (Boolean.getBoolean("codec.fails")) {
            throw new IllegalStateException("No key file");
        }
        return new JacksonCodec();
    }
}
