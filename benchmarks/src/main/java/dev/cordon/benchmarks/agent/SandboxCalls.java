package dev.cordon.benchmarks.agent;

import dev.cordon.sandbox.Sandbox;
import java.util.stream.LongStream;

/** An agent's calls to sandboxes. Its functions do nothing, so only the cost of a call is measured. */
final class SandboxCalls {
    /** It has the default settings, and serves all rounds, so that its children stay warm as the agent does. */
    private static final Sandbox SHARED = Sandbox.builder().build();

    private static final Payload PAYLOAD = Payload.of(Work.PLAIN.groups().get(0));

    private SandboxCalls() {}

    /** Apart from {@link SandboxCalls}, so that a child builds no sandbox of its own. */
    private static final class Functions {
        static Payload same(Payload payload) {
            return payload;
        }

        static long pid(Payload unused) {
            return ProcessHandle.current().pid();
        }
    }

    static void pass(Payload payload) throws InterruptedException {
        SHARED.call(Functions::same, payload);
    }

    /** In microseconds. */
    static LongStream timeCalls(int count) throws InterruptedException {
        LongStream.Builder times = LongStream.builder();
        for (int i = 0; i < count; i++) {
            long began = Payload.micros();
            pass(PAYLOAD);
            times.add(Payload.micros() - began);
        }
        return times.build();
    }

    /** From each kill until a new child has answered, in microseconds. */
    static LongStream timeReplacements(int count) throws InterruptedException {
        LongStream.Builder times = LongStream.builder();
        try (Sandbox sandbox = Sandbox.builder().processes(1).build()) {
            long child = sandbox.call(Functions::pid, PAYLOAD);
            for (int i = 0; i < count; i++) {
                long began = Payload.micros();
                ProcessHandle.of(child).orElseThrow().destroyForcibly();
                child = sandbox.call(Functions::pid, PAYLOAD);
                times.add(Payload.micros() - began);
            }
        }
        return times.build();
    }
}
