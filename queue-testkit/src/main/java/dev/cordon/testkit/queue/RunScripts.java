package dev.cordon.testkit.queue;

import dev.cordon.PayloadCodec;
import dev.cordon.testkit.clock.SteppedRun;
import dev.cordon.testkit.memory.StoreTestHooks;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The scripts of a {@code TestQueue}. Of those that apply to a run, the last given wins. */
public final class RunScripts {
    private final StoreTestHooks store;
    private final PayloadCodec codec;
    private final List<Script<?, Duration>> durations = new ArrayList<>();
    private final List<Script<?, ScriptedFault>> faults = new ArrayList<>();

    /** The duration and the fault of one run. */
    record Plan(Duration duration, ScriptedFault fault) {}

    public RunScripts(StoreTestHooks store, PayloadCodec codec) {
        this.store = store;
        this.codec = codec;
    }

    public <T> void addDuration(RunSelector<T> runs, Function<? super T, Duration> duration) {
        durations.add(new Script<>(runs, duration));
    }

    public <T> void addFault(RunSelector<T> runs, ScriptedFault fault) {
        faults.add(new Script<>(runs, payload -> fault));
    }

    Plan planFor(SteppedRun run) {
        return new Plan(last(durations, run, Duration.ZERO), last(faults, run, ScriptedFault.Simple.NONE));
    }

    private <V> V last(List<Script<?, V>> scripts, SteppedRun run, V otherwise) {
        V value = otherwise;
        for (Script<?, V> script : scripts) {
            value = script.valueFor(run).orElse(value);
        }
        return value;
    }

    private final class Script<T, V> {
        private final RunSelector<T> runs;
        private final Function<? super T, V> value;
        private long seen;

        Script(RunSelector<T> runs, Function<? super T, V> value) {
            this.runs = runs;
            this.value = value;
        }

        Optional<V> valueFor(SteppedRun run) {
            return payloadOf(run)
                    .filter(payload -> runs.payloads().test(payload) && runs.includes(++seen))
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
