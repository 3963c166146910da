package example.metrics;

import dev.cordon.WorkQueue;
import dev.cordon.micrometer.MicrometerMetrics;
import dev.cordon.micrometer.MicrometerTracing;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.spi.Monitor;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.ObservationRegistry;

/** Takes a JDBC URL and a schema. */
public final class Main {
    public static void main(String[] args) throws InterruptedException {
        MeterRegistry meters = new SimpleMeterRegistry();
        MeterRegistry spans = new SimpleMeterRegistry();
        ObservationRegistry observations = ObservationRegistry.create();
        observations.observationConfig().observationHandler(new DefaultMeterObservationHandler(spans));
        Monitor metrics = new MicrometerMetrics(meters);
        try (WorkQueue queue = PostgresQueue.builder(args[0])
                .schema(args[1])
                .monitor(metrics)
                .monitor(new MicrometerTracing(observations))
                .build()) {
            example.plain.Main.work(queue);
            System.out.println("measured runs: " + timings(meters));
            System.out.println("traced: " + (timings(spans) > 0));
        }
    }

    private static long timings(MeterRegistry registry) {
        return registry.getMeters().stream()
                .mapToLong(meter -> meter instanceof Timer timer ? timer.count() : 0)
                .sum();
    }
}
