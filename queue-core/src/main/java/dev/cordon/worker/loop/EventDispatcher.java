package dev.cordon.worker.loop;

import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/** Wakes the steps of one worker when its parts report a {@link WorkerEvent}. */
public final class EventDispatcher {
    private final Map<StepId, WakeSignal> signals = new EnumMap<>(StepId.class);
    private final Map<WorkerEvent, WakeSignal[]> signalsByEvent = new EnumMap<>(WorkerEvent.class);

    public EventDispatcher() {
        for (StepId step : StepId.values()) {
            signals.put(step, new WakeSignal());
        }
        for (WorkerEvent event : WorkerEvent.values()) {
            signalsByEvent.put(event, event.wakes().stream().map(this::signal).toArray(WakeSignal[]::new));
        }
    }

    /** Any thread may call this. It allocates nothing, so it works with a full heap. */
    public void report(WorkerEvent event) {
        for (WakeSignal signal : Objects.requireNonNull(signalsByEvent.get(event))) {
            signal.raise();
        }
    }

    /** Like {@link #report}, but the steps may wait until the given time, so that they serve several such events at once. */
    public void reportBy(WorkerEvent event, long time) {
        for (WakeSignal signal : Objects.requireNonNull(signalsByEvent.get(event))) {
            signal.raiseBy(time);
        }
    }

    WakeSignal signal(StepId step) {
        return Objects.requireNonNull(signals.get(step));
    }
}
