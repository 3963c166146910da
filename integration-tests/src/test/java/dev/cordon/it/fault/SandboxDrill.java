package dev.cordon.it.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.it.fault.support.DrillEnvironment;
import dev.cordon.it.fault.support.UploadSample;
import dev.cordon.it.fault.support.UploadsProcess;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.testkit.TestDatabase;
import dev.cordon.util.Units;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Three lethal uploads among 200 healthy ones, to a Spring Boot jar that parses them in a sandbox while it serves requests. jsoup
 * and ImageIO fill a child's heap, and a regex runs past its timeout. Nothing but those three tasks may be affected.
 */
final class SandboxDrill implements FaultDrill {
    private static final int HEALTHY = 200;
    private static final Duration BETWEEN_REQUESTS = Duration.ofMillis(20);

    /** The event that each of a lethal upload's three runs should leave, and words from its message. */
    private record Cause(TaskEvent.Type type, String words) {}

    @Override
    public void run(DrillEnvironment env) throws Exception {
        String url = env.closing(TestDatabase.embedded()).jdbcUrl();
        WorkQueue queue = env.closing(PostgresQueue.builder(url).build());
        Cause outOfMemory = new Cause(TaskEvent.Type.INTERRUPTED, "out of memory");
        Map<UploadSample, Cause> lethal = Map.of(
                UploadSample.page(22_800_000), outOfMemory,
                UploadSample.image(12_000), outOfMemory,
                UploadSample.text("a".repeat(60) + "!"), new Cause(TaskEvent.Type.TIMED_OUT, "10 s"));
        List<UploadSample> uploads = healthy(env);
        // Among the first quarter, so that healthy uploads go on arriving while they run.
        lethal.keySet().stream()
                .sorted(Comparator.comparing(UploadSample::kind))
                .forEach(upload -> uploads.add(env.random.nextInt(HEALTHY / 4), upload));
        UploadsProcess application = new UploadsProcess(env, url);

        AtomicBoolean over = new AtomicBoolean();
        ExecutorService client = Executors.newSingleThreadExecutor();
        env.closing(client::shutdownNow);
        Future<LongSummaryStatistics> traffic = client.submit(() -> request(application, over));
        Map<Long, UploadSample> tasks = new HashMap<>();
        for (UploadSample upload : uploads) {
            tasks.put(application.upload(upload), upload);
            env.pause(200);
        }
        env.waitUntil(
                "all work has ended",
                () -> !application.isAlive()
                        || queue.tasks()
                                        .inState(TaskState.READY, TaskState.DELAYED, TaskState.RUNNING)
                                        .count()
                                == 0);
        over.set(true);
        LongSummaryStatistics nanos = traffic.get();

        for (Map.Entry<Long, UploadSample> entry : tasks.entrySet()) {
            TaskStatus task = queue.find(entry.getKey()).orElseThrow();
            UploadSample upload = entry.getValue();
            if (lethal.containsKey(upload)) {
                checkQuarantined(env, queue, task, upload, lethal.get(upload));
            } else {
                assertThat(task.state()).as(task.toString()).isEqualTo(TaskState.SUCCEEDED);
                assertThat(queue.history(task.id())).as(task.toString()).isEmpty();
                assertThat(application.get("/summaries/" + task.id())).isEqualTo(upload.summary());
            }
        }
        application.terminate();
        assertThat(queue.deaths()).as("deaths").isEmpty();
        assertThat(queue.workers()).as("workers that did not stop cleanly").isEmpty();
        env.report("%s healthy tasks succeeded at their first run, and no worker died".formatted(HEALTHY));
        env.report("%s uploads and %s liveness probes, none failed; the slowest probe took %s"
                .formatted(uploads.size(), nanos.getCount(), Units.time(Duration.ofNanos(nanos.getMax()))));
    }

    private static List<UploadSample> healthy(DrillEnvironment env) throws IOException {
        List<UploadSample> uploads = new ArrayList<>();
        for (int i = 0; i < HEALTHY; i++) {
            uploads.add(
                    switch (i % 3) {
                        case 0 -> UploadSample.page(1000 + env.random.nextInt(500_000));
                        case 1 -> UploadSample.image(1 + env.random.nextInt(1000));
                        default -> UploadSample.text("this is upload " + i);
                    });
        }
        return uploads;
    }

    /** Returns how long the requests took, or throws at the first that fails. */
    private static LongSummaryStatistics request(UploadsProcess application, AtomicBoolean over)
            throws IOException, InterruptedException {
        LongSummaryStatistics nanos = new LongSummaryStatistics();
        while (!over.get()) {
            long began = System.nanoTime();
            application.get("/actuator/health/liveness");
            nanos.accept(System.nanoTime() - began);
            Thread.sleep(BETWEEN_REQUESTS.toMillis());
        }
        return nanos;
    }

    private static void checkQuarantined(
            DrillEnvironment env, WorkQueue queue, TaskStatus task, UploadSample upload, Cause cause) {
        List<TaskEvent> history = queue.history(task.id());
        List<String> runs = history.stream()
                .filter(event -> event.type() == cause.type())
                .map(TaskEvent::message)
                .toList();
        assertThat(task.state()).as(history.toString()).isEqualTo(TaskState.QUARANTINED);
        assertThat(runs).as(history.toString()).hasSize(3).allMatch(message -> message.contains(cause.words()));
        env.report("The %s of %s bytes is quarantined after 3 runs: %s"
                .formatted(upload.kind(), upload.bytes().length, runs.get(2)));
    }
}
