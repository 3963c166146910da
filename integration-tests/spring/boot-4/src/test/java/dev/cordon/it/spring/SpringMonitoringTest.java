package dev.cordon.it.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.DocumentContext;
import com.jayway.jsonpath.JsonPath;
import dev.cordon.QueueListener;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.spring.AutoConfigureTestQueue;
import dev.cordon.spring.TaskHandler;
import dev.cordon.testkit.TestQueue;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.availability.ApplicationAvailabilityBean;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.AvailabilityState;
import org.springframework.boot.availability.LivenessState;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;

class SpringMonitoringTest extends BootTestBase {
    private static final String WEB =
            "DispatcherServlet|WebMvc|HttpMessageConverters|(Tomcat)?ServletWebServer(Factory)?";
    private static final String ACTUATOR =
            "(Web|Jackson)?Endpoint|(WebMvc)?Health.*|(Servlet)?ManagementContext|.*Availability.*";
    private static final String MICROMETER = "Metrics|SimpleMetricsExport|CompositeMeterRegistry|Observation";

    private String actuator;

    @Test
    void anUnhealthyQueueShowsInHealthTheEndpointMetersAndListenersAndFailsNoProbe() throws Exception {
        autoConfigure(String.join("|", WEB, ACTUATOR, MICROMETER));
        set("cordon.metrics.refresh=50ms", "cordon.kinds.letter.poison.quarantine-after-failures=1");
        var context = startWithActuator(Failing.class, Pager.class);
        WorkQueue queue = context.getBean(WorkQueue.class);
        assertThat(get("health").<String>read("components.cordon.status")).isEqualTo("UP");

        column("SELECT cordon.enqueue('unhandled', '{}')");
        column("UPDATE cordon.ready SET run_at = now() - interval '1 hour' RETURNING 1");
        column("UPDATE cordon.task SET created_at = now() - interval '1 hour' RETURNING 1");
        long id = queue.enqueue(letter("private")).id();
        awaitState(queue, id, TaskState.QUARANTINED);

        eventually(() -> assertThat(get("health").<List<String>>read("components.cordon.details.findings"))
                .anyMatch(text -> text.contains("1 task in quarantine")));
        DocumentContext health = get("health");
        assertThat(health.<String>read("components.cordon.status")).isEqualTo("TROUBLE");
        assertThat(health.<String>read("status")).isEqualTo("UP");
        assertThat(get("health/liveness").<String>read("status")).isEqualTo("UP");
        assertThat(get("health/readiness").<String>read("status")).isEqualTo("UP");

        DocumentContext report = get("cordon");
        assertThat(report.<List<String>>read("findings[*].type")).contains("QUARANTINE", "UNHANDLED");
        assertThat(report.<List<String>>read("findings[*].kind")).contains("letter");
        assertThat(report.<List<String>>read("overview.workloads[*].oldestDue"))
                .anyMatch(age -> age != null && age.startsWith("PT1H"));
        assertThat(report.<List<String>>read("workers[*].kinds[*]")).containsExactly("letter");
        assertThat(report.jsonString()).doesNotContain("private");

        MeterRegistry meters = context.getBean(MeterRegistry.class);
        eventually(() -> {
            assertThat(meters.find("cordon.runs")
                            .tags("kind", "letter", "outcome", "failed")
                            .timers())
                    .anyMatch(timer -> timer.count() == 1);
            assertThat(meters.find("cordon.overview.up").gauges()).anyMatch(gauge -> gauge.value() == 1);
        });
        assertThat(next(context.getBean(Failing.class).observations)).isEqualTo("cordon.task");
        assertThat(next(context.getBean(Pager.class).paged).id()).isEqualTo(id);

        sql.execute("ALTER SCHEMA %1$s RENAME TO %1$s_away".formatted(schema));
        try {
            eventually(() -> assertThat(request("health").statusCode()).isEqualTo(503));
            assertThat(get("health/liveness").<String>read("status")).isEqualTo("UP");
        } finally {
            sql.execute("ALTER SCHEMA %1$s_away RENAME TO %1$s".formatted(schema));
        }

        eventually(() -> assertThat(request("health").statusCode()).isEqualTo(200));
        try (Connection blocker = database.dataSource().getConnection();
                Statement lock = blocker.createStatement()) {
            blocker.setAutoCommit(false);
            lock.execute("LOCK " + schema + ".death");
            assertThat(get("health").<String>read("components.cordon.status"))
                    .as("while the overview hangs")
                    .isEqualTo("TROUBLE");
        }
    }

    @Test
    void livenessIsBrokenWhileTheWorkerNeedsARestartAndTheApplicationsOwnVerdictIsKept() throws Exception {
        autoConfigure(String.join("|", WEB, ACTUATOR));
        set("cordon.kinds.letter.timeout=1s", "cordon.worker.concurrency=2");
        var context = startWithActuator(Inbox.class, CountedAvailability.class);
        TestQueue test = context.getBean(TestQueue.class);
        assertThat(get("health/liveness").<String>read("status")).isEqualTo("UP");

        stickRuns(context);
        eventually(() -> assertThat(request("health/liveness").statusCode()).isEqualTo(503));
        DocumentContext health = JsonPath.parse(request("health").body());
        assertThat(health.<String>read("components.cordon.status")).isEqualTo("TROUBLE");
        assertThat(health.<String>read("components.cordon.details.restartNeeded"))
                .contains("runs ignore being told to stop");

        test.killWorkers();
        eventually(() -> assertThat(request("health/liveness").statusCode()).isEqualTo(200));
        assertThat(get("health").jsonString()).doesNotContain("restartNeeded");

        stickRuns(context);
        eventually(() -> assertThat(request("health/liveness").statusCode()).isEqualTo(503));
        AvailabilityChangeEvent.publish(context, LivenessState.BROKEN);
        test.killWorkers();
        AtomicInteger reads = context.getBean(CountedAvailability.class).reads;
        int before = reads.get();
        eventually(() -> assertThat(reads).hasValueGreaterThan(before + 1));
        assertThat(request("health/liveness").statusCode()).isEqualTo(503);
    }

    /** Leaves the worker with more stuck runs than it tolerates, and with no task waiting. */
    private static void stickRuns(ApplicationContext context) {
        TestQueue test = context.getBean(TestQueue.class);
        test.runsOf(LETTER).matching(letter -> letter.text().equals("stuck")).ignoreStop();
        for (int i = 0; i < 9; i++) {
            // A kind whose runs all get stuck would be held.
            context.getBean(WorkQueue.class).enqueueAll(List.of(letter("stuck"), letter("healthy")));
            test.advance(Duration.ofMinutes(1));
        }
    }

    private ConfigurableApplicationContext startWithActuator(Class<?>... beans) {
        set(
                "server.address=127.0.0.1",
                "server.port=0",
                "management.endpoints.web.exposure.include=health,cordon",
                "management.endpoint.health.show-details=always",
                "management.endpoint.health.probes.enabled=true");
        var context = start(application(beans).web(WebApplicationType.SERVLET));
        actuator = "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + "/actuator/";
        return context;
    }

    private DocumentContext get(String path) throws Exception {
        HttpResponse<String> response = request(path);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return JsonPath.parse(response.body());
    }

    private HttpResponse<String> request(String path) throws Exception {
        return HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create(actuator + path))
                                .timeout(TIMEOUT)
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
    }

    /** Shows when the starter has looked at the state again. */
    @AutoConfigureTestQueue
    static class CountedAvailability extends ApplicationAvailabilityBean {
        final AtomicInteger reads = new AtomicInteger();

        @Override
        public <S extends AvailabilityState> AvailabilityChangeEvent<S> getLastChangeEvent(Class<S> type) {
            reads.incrementAndGet();
            return super.getLastChangeEvent(type);
        }
    }

    static class Failing {
        final BlockingQueue<String> observations = new LinkedBlockingQueue<>();

        @Autowired
        ObservationRegistry registry;

        @TaskHandler("letter")
        void handle() {
            observations.add(registry.getCurrentObservation().getContext().getName());
            throw new IllegalStateException("failed");
        }
    }

    /** A listener that needs the queue which it listens to. */
    static class Pager implements QueueListener {
        final BlockingQueue<TaskStatus> paged = new LinkedBlockingQueue<>();
        private final WorkQueue queue;

        Pager(WorkQueue queue) {
            this.queue = queue;
        }

        @Override
        public void onQuarantine(TaskTrouble task) {
            paged.add(queue.find(task.taskId()).orElseThrow());
        }
    }
}
