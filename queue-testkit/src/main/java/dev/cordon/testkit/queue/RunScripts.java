package dev.cordon.testkit.queue;

import dev.cordon.PayloadCodec;
import dev.cordon.Run;
import dev.cordon.TaskKind;
import dev.cordon.testkit.clock.SteppedRun;
import dev.cordon.testkit.memory.StoreTestHooks;
import dev.cordon.util.Durations;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The scripts of a {@code TestQueue}. Of those that apply to a run, the last given wins. */
public final class RunScripts {
    private final StoreTestHooks store;
    private final PayloadCodec codec;
    private final List<Script<?, Duration>> durations = new ArrayList<>();
    private final List<Script<?, ScriptedFault>> faults = new ArrayList<>();

    /**
     * The duration and the faults of one call.
     *
     * @param failures the runs that fail in place of reaching the handler
     */
    record Plan(Duration duration, ScriptedFault.Simple fault, Map<Run, Throwable> failures) {}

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

    /** A bulk call takes as long as its longest run. A failure is one run's own, and the first other fault is that of the call. */
    Plan planFor(SteppedRun call) {
        Duration duration = Duration.ZERO;
        ScriptedFault.Simple ofCall = ScriptedFault.Simple.NONE;
        Map<Run, Throwable> failures = new LinkedHashMap<>();
        for (Run run : call.runs()) {
            duration = Durations.longer(duration, last(durations, call.kind(), run, Duration.ZERO));
            ScriptedFault fault = last(faults, call.kind(), run, ScriptedFault.Simple.NONE);
            if (fault instanceof ScriptedFault.Fail fail) {
                failures.put(run, fail.thrown());
            } else if (fault instanceof ScriptedFault.Simple simple && ofCall == ScriptedFault.Simple.NONE) {
                ofCall = simple;
            }
        }
        return new Plan(duration, ofCall, failures);
    }

    private <V> V last(List<Script<?, V>> scripts, TaskKind<?> kind, Run run, V otherwise) {
        V value = otherwise;
        for (Script<?, V> script : scripts) {
            value = script.valueFor(kind, run).orElse(value);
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

        Optional<V> valueFor(TaskKind<?> kind, Run run) {
            return payloadOf(kind, run)
                    .filter(payload -> runs.payloads().test(payload) && runs.includes(++seen))
                    .map(value);
        }

        /** A payload that does not decode is left to fail as it would in production. */
        private Optional<T> payloadOf(TaskKind<?> kind, Run run) {
            Optional<byte[]> stored = store.payload(run.taskId());
            if (stored.isEmpty() || !runs.kind().name().equals(kind.name())) {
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
