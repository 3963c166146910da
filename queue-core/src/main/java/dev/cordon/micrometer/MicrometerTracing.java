package dev.cordon.micrometer;

import dev.cordon.Run;
import dev.cordon.spi.Monitor;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.Kind;
import io.micrometer.observation.transport.ReceiverContext;
import io.micrometer.observation.transport.SenderContext;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Observes each enqueue as {@code cordon.enqueue} and each run as {@code cordon.task}. If the registry traces, the
 * enqueuer's context is stored with the task, and every run of it continues that trace.
 */
public final class MicrometerTracing implements Monitor {
    private final ObservationRegistry registry;
    private final NameTagLimiter names = new NameTagLimiter();

    public MicrometerTracing(ObservationRegistry registry) {
        this.registry = Objects.requireNonNull(registry, "registry");
    }

    @Override
    public Span enqueueing(String queue, String kind, int tasks) {
        if (registry.isNoop()) {
            return Span.NONE;
        }
        TraceHeaders headers = new TraceHeaders();
        SenderContext<TraceHeaders> context =
                new SenderContext<>((carrier, name, value) -> headers.put(name, value), Kind.PRODUCER);
        context.setCarrier(headers);
        Observation observation = describe("cordon.enqueue", context, queue, kind)
                .contextualName("enqueue " + kind)
                .highCardinalityKeyValue("tasks", Integer.toString(tasks))
                .start();
        return new Observed(observation, observation.openScope(), headers.encode());
    }

    @Override
    public Span running(Run run, @Nullable String trace) {
        if (registry.isNoop()) {
            return Span.NONE;
        }
        ReceiverContext<TraceHeaders> context = new ReceiverContext<>(TraceHeaders::get, Kind.CONSUMER);
        context.setCarrier(TraceHeaders.decode(trace));
        Observation observation = describe("cordon.task", context, run.queue(), run.kind())
                .contextualName("run " + run.kind())
                .highCardinalityKeyValue("task.id", Long.toString(run.taskId()))
                .highCardinalityKeyValue("task.attempt", Integer.toString(run.attempt()))
                .highCardinalityKeyValue("task.interruptions", Integer.toString(run.interruptions()))
                .start();
        return new Observed(observation, observation.openScope(), null);
    }

    private Observation describe(String name, Observation.Context context, String queue, String kind) {
        NameTags bounded = names.limit(queue, kind);
        return Observation.createNotStarted(name, () -> context, registry)
                .lowCardinalityKeyValue("queue", bounded.queue())
                .lowCardinalityKeyValue("kind", bounded.kind());
    }

    private record Observed(
            Observation observation,
            Observation.Scope scope,
            @Nullable String trace) implements Span {
        @Override
        public void end(String outcome, @Nullable Throwable error) {
            scope.close();
            if (error != null) {
                observation.error(error);
            }
            observation.lowCardinalityKeyValue("outcome", outcome).stop();
        }
    }
}
