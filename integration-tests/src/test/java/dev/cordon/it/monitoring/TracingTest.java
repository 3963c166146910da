package dev.cordon.it.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import brave.Tracing;
import brave.handler.MutableSpan;
import brave.handler.SpanHandler;
import brave.propagation.TraceContext;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.micrometer.MicrometerTracing;
import dev.cordon.postgres.PostgresQueue;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler.FirstMatchingCompositeObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.brave.bridge.BraveCurrentTraceContext;
import io.micrometer.tracing.brave.bridge.BravePropagator;
import io.micrometer.tracing.brave.bridge.BraveTracer;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingReceiverTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingSenderTracingObservationHandler;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class TracingTest extends PostgresTestBase {
    private final List<MutableSpan> spans = new CopyOnWriteArrayList<>();
    private final Tracing brave = closing(Tracing.newBuilder()
            .addSpanHandler(new SpanHandler() {
                @Override
                public boolean end(TraceContext context, MutableSpan span, Cause cause) {
                    return spans.add(span);
                }
            })
            .build());
    private final Tracer tracer =
            new BraveTracer(brave.tracer(), new BraveCurrentTraceContext(brave.currentTraceContext()));
    private final ObservationRegistry observations = tracingRegistry();
    private final WorkQueue traced =
            open(PostgresQueue.builder(database.jdbcUrl()).monitor(new MicrometerTracing(observations)));

    @Test
    void aRunContinuesItsEnqueuersTraceHoweverItWasEnqueued() throws SQLException {
        Connection transaction = transaction();
        String trace = inTrace(() -> {
            traced.enqueue(TEXT.task("one"));
            traced.enqueueAll(List.of(TEXT.task("alike"), TEXT.task("alike too")));
            traced.enqueueAll(List.of(
                    TEXT.task("keyed").uniqueBy("key"), TEXT.task("delayed").delayedBy(Duration.ofMillis(1))));
            traced.within(transaction).enqueue(TEXT.task("within"));
        });
        transaction.commit();
        enqueue(TEXT.task("untraced"));

        Map<String, String> seen = new ConcurrentHashMap<>();
        traced.worker()
                .concurrency(1)
                .handle(
                        TEXT,
                        (text, run) ->
                                seen.put(text, tracer.currentSpan().context().traceId()))
                .start();

        waitUntil(() -> seen.size() == 7);
        assertThat(seen.remove("untraced")).isNotEqualTo(trace);
        assertThat(seen.values()).containsOnly(trace);
    }

    @Test
    void eachAttemptIsASpanWithItsOutcomeAndError() {
        String trace = inTrace(() -> traced.enqueue(TEXT.task("hi")));
        IllegalStateException error = new IllegalStateException("not yet");
        traced.worker()
                .handle(TEXT, (text, run) -> {
                    if (run.attempt() == 1) {
                        throw error;
                    }
                })
                .start();

        waitUntil(() -> count(TaskState.SUCCEEDED) == 1);

        assertThat(spans)
                .extracting(MutableSpan::name)
                .containsExactly("enqueue text", "request", "run text", "run text");
        assertThat(spans).extracting(MutableSpan::traceId).containsOnly(trace);
        List<MutableSpan> runs = spans.subList(2, 4);
        assertThat(runs).extracting(span -> span.tag("outcome")).containsExactly("failed", "succeeded");
        assertThat(runs).extracting(MutableSpan::error).containsExactly(error, null);
        assertThat(runs)
                .extracting(MutableSpan::parentId)
                .containsOnly(spans.get(0).id());
    }

    @Test
    void nothingIsStoredWhereNothingTraces() {
        ObservationRegistry untraced = ObservationRegistry.create();
        untraced.observationConfig().observationHandler(context -> true);

        open(PostgresQueue.builder(database.jdbcUrl()).monitor(new MicrometerTracing(untraced)))
                .enqueue(TEXT.task("hi"));

        assertThat(sql.run("SELECT trace IS NULL FROM cordon.task")).containsExactly("t");
    }

    private String inTrace(Runnable work) {
        return Observation.createNotStarted("request", observations).observe(() -> {
            work.run();
            return tracer.currentSpan().context().traceId();
        });
    }

    private ObservationRegistry tracingRegistry() {
        BravePropagator propagator = new BravePropagator(brave);
        ObservationRegistry registry = ObservationRegistry.create();
        registry.observationConfig()
                .observationHandler(new FirstMatchingCompositeObservationHandler(
                        new PropagatingSenderTracingObservationHandler<>(tracer, propagator),
                        new PropagatingReceiverTracingObservationHandler<>(tracer, propagator),
                        new DefaultTracingObservationHandler(tracer)));
        return registry;
    }
}
