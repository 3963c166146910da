package dev.cordon.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Overview;
import dev.cordon.QueueListener;
import dev.cordon.WorkQueue;
import dev.cordon.micrometer.MicrometerMetrics;
import dev.cordon.micrometer.MicrometerTracing;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.testkit.Crash;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** For docs/monitoring.md. */
class MonitoringTest extends Snippets {
    private final List<String> pages = new ArrayList<>();

    @Test
    void aListenerHearsOfEachDeathAndOfTheQuarantine() {
        QueueListener pager = new QueueListener() {
            @Override
            public void onDeath(WorkerDeath death) {
                page(death.worker() + " died with tasks " + death.taskIds());
            }

            @Override
            public void onQuarantine(TaskTrouble task) {
                page(task.kind() + ": " + task.reason());
            }
        };
        test.listen(pager);
        queue.enqueue(FETCH.task(hugePage));
        queue.worker().handle(FETCH, (fetch, run) -> Crash.now()).start();

        test.advance(Duration.ofMinutes(10));

        assertThat(pages).filteredOn(text -> text.contains(" died with tasks ")).hasSize(3);
        assertThat(pages).filteredOn(text -> text.startsWith("fetch: ")).hasSize(1);
    }

    private void page(String text) {
        pages.add(text);
    }

    void looking() {
        Overview overview = queue.overview();
        overview.isHealthy(); // no finding is trouble
        overview.findings().forEach(System.out::println); // what is wrong, and what to do
        overview.workloads(); // tasks, bytes and ages for each queue and kind
        overview.blockedKeys(); // the first 100, each with the task in its way
    }

    WorkQueue monitored(
            DataSource dataSource,
            MeterRegistry meterRegistry,
            ObservationRegistry observationRegistry,
            QueueListener pager) {
        WorkQueue queue = PostgresQueue.builder(dataSource)
                .monitor(new MicrometerMetrics(meterRegistry)) // dev.cordon.micrometer
                .monitor(new MicrometerTracing(observationRegistry))
                .listener(pager)
                .build();
        return queue;
    }
}
