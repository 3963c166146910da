package dev.cordon.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Backoff;
import dev.cordon.Enqueued;
import dev.cordon.Handler;
import dev.cordon.JacksonCodec;
import dev.cordon.KindStatus;
import dev.cordon.Signal;
import dev.cordon.Task;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WaitingFor;
import dev.cordon.WorkQueue;
import dev.cordon.WorkerBuilder;
import dev.cordon.client.StoreQueue;
import dev.cordon.spi.TaskStore;
import dev.cordon.spi.task.Claim;
import dev.cordon.spi.task.RunId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;

/** Gives each test an empty store, which it uses through the public API, {@link ManualWorker}s and real workers. */
@SuppressWarnings("NullAway.Init") // StoreContract calls openStore before each test.
abstract class ContractBase {
    static final TaskKind<String> MAIL = TaskKind.of("mail", String.class);
    static final TaskKind<String> FETCH = TaskKind.of("fetch", String.class);
    static final Duration MOMENT = Duration.ofMillis(60);
    static final Duration HOUR = Duration.ofHours(1);

    TaskStore store;
    WorkQueue queue;
    private StoreContract suite;
    private final List<ManualWorker> workers = new ArrayList<>();

    final void openStore(StoreContract suite) {
        this.suite = suite;
        this.store = suite.newStore();
        this.queue = new StoreQueue(store, new JacksonCodec());
    }

    @AfterEach
    final void closeStore() {
        workers.forEach(worker -> worker.session.close());
        queue.close();
    }

    /** Joins a worker that handles both kinds, unless others are given. */
    final ManualWorker worker(TaskKind<?>... kinds) {
        return workerIn(ManualWorker.QUEUES, kinds);
    }

    final ManualWorker workerIn(List<String> queues, TaskKind<?>... kinds) {
        return join(queues, kinds.length == 0 ? List.of(MAIL, FETCH) : List.of(kinds), OptionalLong.empty());
    }

    /** Workers of one epoch are those of one process. */
    final ManualWorker workerInEpoch(long epoch) {
        return join(ManualWorker.QUEUES, List.of(MAIL, FETCH), OptionalLong.of(epoch));
    }

    private ManualWorker join(List<String> queues, List<TaskKind<?>> kinds, OptionalLong epoch) {
        long id = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
        Duration lease = Duration.ofSeconds(30);
        var worker = new ManualWorker(
                store.openSession(lease), id, epoch.orElse(id), ManualWorker.HEARTBEAT, lease, queues, kinds);
        workers.add(worker);
        return worker;
    }

    final void advanceClock(Duration time) {
        suite.advanceClock(time);
    }

    final long enqueue(Task<?> task) {
        return queue.enqueue(task).id();
    }

    final List<Long> enqueue(int count, Task<?> task) {
        return queue.enqueueAll(Collections.nCopies(count, task)).stream()
                .map(Enqueued::id)
                .toList();
    }

    final TaskStatus status(long id) {
        return queue.find(id).orElseThrow();
    }

    final KindStatus status(TaskKind<?> kind) {
        return queue.kinds().stream()
                .filter(stored -> stored.name().equals(kind.name()))
                .findAny()
                .orElseThrow();
    }

    final List<TaskEvent.Type> history(long id) {
        return queue.history(id).stream().map(TaskEvent::type).toList();
    }

    /** Kills a worker that owns all due tasks, and waits until its tasks are due again. */
    final void crashWithAllDueTasks() {
        ManualWorker worker = worker();
        int owned = worker.claim(100).size();
        worker.die();
        advanceClock(ManualWorker.HEARTBEAT.multipliedBy(owned));
    }

    /** Makes all due tasks suspects, by interrupting them twice. */
    final void makeSuspects() {
        crashWithAllDueTasks();
        crashWithAllDueTasks();
    }

    /** Kills a worker while it runs one task of the kind alone, and returns the task. */
    final long crashAlone(TaskKind<?> kind) {
        ManualWorker worker = worker();
        long id = worker.isolate(kind).orElseThrow().id();
        worker.die();
        return id;
    }

    static List<RunId> runs(List<Claim> claims) {
        return claims.stream().map(Claim::run).toList();
    }

    static List<Long> ids(List<Claim> claims) {
        return claims.stream().map(Claim::id).toList();
    }

    static final TaskKind<String> JOB = TaskKind.of("job", String.class).backoff(Backoff.fixed(Duration.ofMillis(1)));
    static final Signal<String> GO = Signal.of("go", String.class);

    /** What the handlers did, in order. */
    final List<String> done = new CopyOnWriteArrayList<>();

    /** Its lease outlasts any test, since the store's clock may jump. */
    final WorkerBuilder realWorker() {
        return queue.worker().heartbeat(Duration.ofMillis(50)).lease(Duration.ofMinutes(10));
    }

    final void start(Handler<String> handler) {
        realWorker().handle(JOB, handler).start();
    }

    final String note(String what) {
        done.add(what);
        return what;
    }

    final TaskStatus awaitState(long id, TaskState state) {
        waitUntil(() -> status(id).state() == state);
        return status(id);
    }

    final void awaitWaiting(long id, String step) {
        waitUntil(() -> status(id).waitingFor().map(WaitingFor::step).equals(Optional.of(step)));
    }

    final List<String> steps(long id) {
        return queue.steps(id).stream()
                .map(step -> step.name() + " " + step.state())
                .toList();
    }

    final void waitUntil(BooleanSupplier condition) {
        for (int tries = 0; !condition.getAsBoolean(); tries++) {
            assertThat(tries)
                    .as(() -> "tries, with the tasks " + queue.tasks().list(10))
                    .isLessThan(4000);
            advanceClock(Duration.ofMillis(5));
            LockSupport.parkNanos(2_000_000);
        }
    }
}
