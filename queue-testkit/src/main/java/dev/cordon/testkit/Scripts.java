package dev.cordon.testkit;

import dev.cordon.PayloadCodec;
import dev.cordon.testkit.memory.Backstage;
import dev.cordon.worker.SteppedRun;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The scripts of a {@link TestQueue}. Of those that apply to a run, the last given wins. */
final class Scripts {
    private final Backstage store;
    private final PayloadCodec codec;
    private final List<Script<?, Duration>> durations = new ArrayList<>();
    private final List<Script<?, Fault>> faults = new ArrayList<>();

    /** What one run is to do. */
    record Part(Duration duration, Fault fault) {}

    Scripts(Backstage store, PayloadCodec codec) {
        this.store = store;
        this.codec = codec;
    }

    <T> void add(Runs<T> runs, Duration duration) {
        durations.add(new Script<>(runs, duration));
    }

    <T> void add(Runs<T> runs, Fault fault) {
        faults.add(new Script<>(runs, fault));
    }

    Part partFor(SteppedRun run) {
        return new Part(last(durations, run, Duration.ZERO), last(faults, run, Fault.Simple.NONE));
    }

    private <V> V last(List<Script<?, V>> scripts, SteppedRun run, V otherwise) {
        V value = otherwise;
        for (Script<?, V> script : scripts) {
            value = script.appliesTo(run) ? script.value : value;
        }
        return value;
    }

    private final class Script<T, V> {
        private final Runs<T> runs;
        private final V value;
        private long seen;

        Script(Runs<T> runs, V value) {
            this.runs = runs;
            this.value = value;
        }

        boolean appliesTo(SteppedRun run) {
            return runs.kind().name().equals(run.kind().name()) && matches(run) && runs.includes(++seen);
        }

        /** A payload that does not decode matches nothing, and goes on to fail as it would in production. */
        private boolean matches(SteppedRun run) {
            Predicate<T> wanted = runs.payloads();
            if (wanted == null) {
                return true;
            }
            try {
                byte[] payload = store.payload(run.run().taskId()).orElseThrow();
                return wanted.test(codec.decode(payload, runs.kind().payloadType()));
            } catch (IOException e) {
                return false;
            }
        }
    }
}
