package dev.cordon.worker.run;

import dev.cordon.encoding.Encoder;
import dev.cordon.encoding.TaskEncoder;
import dev.cordon.spi.HandlerStore;
import dev.cordon.spi.Monitor;
import dev.cordon.spi.claim.LoadedTask;
import dev.cordon.spi.flow.Flows;
import dev.cordon.spi.task.Claim;
import dev.cordon.worker.loop.EventDispatcher;
import dev.cordon.worker.process.MonotonicClock;
import dev.cordon.worker.state.HandlerBinding;
import dev.cordon.worker.state.Identity;
import dev.cordon.worker.state.Shutdown;
import dev.cordon.worker.state.WorkerSettings;
import org.jspecify.annotations.Nullable;

/** Creates the run of a claimed task, with the call of its handler. */
public record RunFactory(
        WorkerSettings settings,
        HandlerStore store,
        Encoder encoder,
        Monitor monitor,
        CircuitBreakers breakers,
        MonotonicClock clock,
        Shutdown shutdown,
        EventDispatcher events) {

    public Runner.PendingRun create(Identity owner, Claim task, LoadedTask loaded, HandlerBinding.OneByOne<?> binding) {
        Execution run = execution(owner, task, loaded, null);
        return new Runner.PendingRun(run, new HandlerCall<>(binding, encoder.codec(), monitor, run.handle(), loaded));
    }

    /** Creates a call of a bulk handler that has no runs yet. */
    public BulkCall<?> createCall(HandlerBinding.InBulk<?> binding, SharedCall.FailureListener listener) {
        return new BulkCall<>(binding, encoder.codec(), monitor, new SharedCall(binding.kind(), clock, listener));
    }

    /** Creates a run in a call that has not been submitted. */
    public Execution createIn(BulkCall<?> call, Identity owner, Claim task, LoadedTask loaded) {
        Execution run = execution(owner, task, loaded, call.shared());
        call.add(run, loaded);
        return run;
    }

    /** Creates a run that fails without calling the handler, because its payload could not be loaded. */
    public Runner.PendingRun createFailing(Identity owner, Claim task, String reason) {
        return new Runner.PendingRun(
                execution(owner, task, null, null), () -> HandlerResult.failure("The payload did not load. " + reason));
    }

    private Execution execution(Identity owner, Claim task, @Nullable LoadedTask loaded, @Nullable SharedCall call) {
        HandlerBinding<?> binding = settings.binding(task.kind());
        RunHandle handle =
                new RunHandle(owner, task, loaded, binding.kind(), store, new TaskEncoder(encoder, monitor), clock);
        long flow = loaded == null ? Flows.NO_KEY : loaded.flow();
        return new Execution(handle, binding, flow, call, breakers.permit(binding), clock, shutdown, events);
    }
}
