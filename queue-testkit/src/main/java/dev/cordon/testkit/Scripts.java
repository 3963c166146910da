package dev.cordon.testkit;

import dev.cordon.PayloadCodec;
import dev.cordon.testkit.memory.Backstage;
import dev.cordon.worker.SteppedRun;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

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

    <T> void addDuration(Runs<T> runs, Function<? super T, Duration> duration) {
        durations.add(new Script<>(runs, duration));
    }

    <T> void addFault(Runs<T> runs, Fault fault) {
        faults.add(new Script<>(runs, payload -> fault));
    }

    Part partFor(SteppedRun run) {
        return new Part(last(durations, run, Duration.ZERO), last(faults, run, Fault.Simple.NONE));
    }

    private <V> V last(List<Script<?, V>> scripts, SteppedRun run, V otherwise) {
        V value = otherwise;
        for (Script<?, V> script : scripts) {
            value = script.valueFor(run).orElse(value);
        }
        return value;
    }

    private final class Script<T, V> {
        private final Runs<T> runs;
        private final Function<? super T, V> value;
        private long seen;

        Script(Runs<T> runs, Function<? super T, V> value) {
            this.runs = runs;
            this.value = value;
        }

        Optional<V> valueFor(SteppedRun run) {
            return payloadOf(run)
                    .filter(payload -> runs.matches(payload) && runs.includes(++seen))
                    .map(value);
        }

        /** A payload that does not decode is left to fail as it would in production. */
        private Optional<T> payloadOf(SteppedRun run) {
            Optional<byte[]> stored = store.payload(run.run().taskId());
            if (stored.isEmpty() || !runs.kind().name().equals(run.kind().name())) {
                return Optional.empty();
            }
            try {
                return Optional.ofNullable(
                        codec.decode(stored.get(), runs.kind().payloadType()));
            } catch (IOException e) {
                return Optional.empty();
            }
        }
    }
}
