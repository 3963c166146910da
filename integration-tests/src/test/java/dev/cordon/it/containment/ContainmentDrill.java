package dev.cordon.it.containment;

import static org.awaitility.Awaitility.await;

import dev.cordon.Enqueued;
import dev.cordon.KindStatus;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.testkit.Supervisor;
import dev.cordon.testkit.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A queue of its own, and real worker JVMs under supervisors. Their logs are kept in target/drills. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
abstract class ContainmentDrill {
    static final String SURVIVE_OOM = "-XX:-ExitOnOutOfMemoryError";
    static final String SHORT_WAITS = "-Dheartbeat=200";

    private final String url = TestDatabase.shared().jdbcUrl();
    final String schema = TestDatabase.shared().newSchema();
    private final List<Supervisor> supervisors = new ArrayList<>();

    final WorkQueue queue = PostgresQueue.builder(url).schema(schema).build();

    @AfterEach
    void stopEverything() {
        supervisors.forEach(Supervisor::close);
        queue.close();
    }

    Supervisor startWorker(String... jvmOptions) {
        Supervisor supervisor = Supervisor.of(DrillWorker.class)
                .heap("128m")
                .jvmOptions(jvmOptions)
                .arguments(url, schema)
                .log(Path.of("target", "drills", schema + "-" + supervisors.size() + ".log"))
                .start();
        supervisors.add(supervisor);
        return supervisor;
    }

    long enqueue(DrillJob job) {
        return queue.enqueue(DrillJob.WORK.task(job)).id();
    }

    List<Long> enqueue(TaskKind<DrillJob> kind, int count, DrillJob job) {
        List<Task<DrillJob>> tasks = Collections.nCopies(count, kind.task(job));
        return queue.enqueueAll(tasks).stream().map(Enqueued::id).toList();
    }

    TaskStatus status(long id) {
        return queue.find(id).orElseThrow();
    }

    long count(TaskState state) {
        return queue.tasks().inState(state).count();
    }

    KindStatus.State stateOf(TaskKind<?> kind) {
        return queue.kinds().stream()
                .filter(stored -> stored.name().equals(kind.name()))
                .map(KindStatus::state)
                .findAny()
                .orElse(KindStatus.State.OPEN);
    }

    /** How many processes ended, by the supervisors' own count. */
    int exits() {
        return supervisors.stream().mapToInt(s -> s.exitCodes().size()).sum();
    }

    void awaitNoWorkLeft() {
        waitUntil(() -> queue.tasks()
                        .inState(TaskState.READY, TaskState.DELAYED, TaskState.RUNNING)
                        .count()
                == 0);
    }

    void waitUntil(Callable<Boolean> condition) {
        await("schema " + schema)
                .atMost(Duration.ofMinutes(3))
                .pollInSameThread()
                .until(condition);
    }
}
