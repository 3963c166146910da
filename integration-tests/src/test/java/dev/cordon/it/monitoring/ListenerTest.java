package dev.cordon.it.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Death;
import dev.cordon.PermanentFailure;
import dev.cordon.PoisonPolicy;
import dev.cordon.QueueListener;
import dev.cordon.QueueListener.TaskTrouble;
import dev.cordon.QueueListener.WorkerDeath;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.spi.Monitor;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.platform.commons.support.ReflectionSupport;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.slf4j.helpers.BasicMDCAdapter;
import org.slf4j.spi.MDCAdapter;

class ListenerTest extends PostgresTestBase {
    private final List<Object> heard = new CopyOnWriteArrayList<>();
    private final QueueListener recorder = new QueueListener() {
        @Override
        public void onDeath(WorkerDeath death) {
            heard.add(death);
        }

        @Override
        public void onQuarantine(TaskTrouble task) {
            heard.add(task);
        }

        @Override
        public void onFinalFailure(TaskTrouble task) {
            heard.add("Failed: " + task.reason());
        }
    };

    @Test
    void aBatchJobsListenerHasHeardOfQuarantinesAndFinalFailuresWhenItEnds() throws InterruptedException {
        TaskKind<String> fragile = TEXT.poison(PoisonPolicy.defaults().quarantineAfterFailures(2));
        long quarantined = enqueue(fragile.task("fail"));
        enqueue(fragile.task("refuse"));

        open(builder().listener(recorder))
                .worker()
                .handle(fragile, (what, run) -> {
                    throw what.equals("fail") ? new IllegalStateException("No") : new PermanentFailure("Never");
                })
                .runUntilIdle();

        assertThat(heard)
                .containsExactlyInAnyOrder(
                        "Failed: dev.cordon.PermanentFailure: Never",
                        new TaskTrouble(
                                quarantined,
                                "default",
                                "text",
                                "Quarantined for 6 h after 2 failures. java.lang.IllegalStateException: No",
                                Optional.empty(),
                                Optional.empty()));
    }

    @Test
    void aListenerHearsOfADeathFromTheWorkerThatNoticesIt() {
        long id = enqueue(TEXT.task("hi"));
        sql.run("""
                INSERT INTO cordon.worker (id, era, name, host, pid, queues, kinds, at_most_once, heartbeat, lease,
                                           heartbeat_at, heap_used, heap_max, stuck_runs)
                VALUES (1, 1, 'gone', 'host', 1, '{default}', '{text}', '{}', '10 ms', '50 ms', now() - interval '1 hour', 0, 0, 0);
                WITH claimed AS (DELETE FROM cordon.ready RETURNING *)
                INSERT INTO cordon.running (task_id, worker_id, run_at, payload_bytes, attempts, interruptions, lane, queue, kind)
                SELECT task_id, 1, run_at, payload_bytes, 0, 0, 'backlog', queue, kind FROM claimed
                """);

        open(builder().listener(recorder))
                .worker()
                .heartbeat(BEAT)
                .handle(TEXT, (text, run) -> {})
                .start();

        waitUntil(() -> !heard.isEmpty());
        assertThat(heard).containsExactly(new WorkerDeath("gone", Death.Cause.LEASE_EXPIRED, List.of(id)));
    }

    @Test
    void listenersAndMonitorsThatThrowOrBlockHurtNeitherTheWorkerNorEachOther() {
        Semaphore permits = new Semaphore(0);
        QueueListener blocking = new QueueListener() {
            @Override
            public void onFinalFailure(TaskTrouble task) {
                permits.acquireUninterruptibly();
            }
        };
        Monitor throwing = (Monitor) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Monitor.class}, (proxy, method, arguments) -> {
                    throw new NoClassDefFoundError("broken");
                });
        WorkQueue watched = open(builder()
                .listener(blocking)
                .listener(throwing)
                .monitor(throwing)
                .listener(recorder));
        closing(() -> permits.release(3));
        watched.worker()
                .handle(TEXT, (what, run) -> {
                    if (what.equals("refuse")) {
                        throw new PermanentFailure("Never");
                    }
                })
                .start();

        enqueue(3, TEXT.task("refuse"));
        waitUntil(() -> heard.size() == 3);

        assertThat(awaitState(watched.enqueue(TEXT.task("hi")).id(), TaskState.SUCCEEDED)
                        .attempts())
                .isEqualTo(1);
    }

    @Test
    void aHandlersLogLinesNameItsTask() throws Exception {
        // The tests' logger has no MDC of its own.
        LoggerFactory.getILoggerFactory();
        ReflectionSupport.invokeMethod(
                MDC.class.getDeclaredMethod("setMDCAdapter", MDCAdapter.class), null, new BasicMDCAdapter());
        long id = enqueue(TEXT.task("hi"));

        worker().handle(TEXT, (text, run) -> heard.add(MDC.getCopyOfContextMap()))
                .runUntilIdle();

        assertThat(heard).containsExactly(Map.of("taskId", Long.toString(id), "taskKind", "text"));
    }

    private PostgresQueue.Builder builder() {
        return PostgresQueue.builder(database.jdbcUrl());
    }
}
