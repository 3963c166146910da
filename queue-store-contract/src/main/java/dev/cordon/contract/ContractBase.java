package dev.cordon.contract;

import dev.cordon.Enqueued;
import dev.cordon.JacksonCodec;
import dev.cordon.KindStatus;
import dev.cordon.Task;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.client.StoreQueue;
import dev.cordon.spi.TaskStore;
import dev.cordon.spi.task.Claim;
import dev.cordon.spi.task.RunId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterEach;

/** A fresh store for one test, seen both through the public API and through workers that the test plays. */
abstract class ContractBase {
    static final TaskKind<String> MAIL = TaskKind.of("mail", String.class);
    static final TaskKind<String> FETCH = TaskKind.of("fetch", String.class);
    static final Duration MOMENT = Duration.ofMillis(60);
    static final Duration HOUR = Duration.ofHours(1);

    final TaskStore store;
    final WorkQueue queue;
    private final StoreContract suite;
    private final List<ManualWorker> workers = new ArrayList<>();

    ContractBase(StoreContract suite) {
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
        return join(new ManualWorker(
                store, kinds.length == 0 ? List.of(MAIL, FETCH) : List.of(kinds), OptionalLong.empty()));
    }

    /** Workers of one era are those of one process. */
    final ManualWorker workerInEpoch(long era) {
        return join(new ManualWorker(store, List.of(MAIL, FETCH), OptionalLong.of(era)));
    }

    private ManualWorker join(ManualWorker worker) {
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

    /** Kills a worker that holds all that is due, and waits until its tasks are due again. */
    final void crashWithEverything() {
        ManualWorker worker = worker();
        int held = worker.claim(100).size();
        worker.die();
        advanceClock(ManualWorker.HEARTBEAT.multipliedBy(held));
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

    static List<Long> ids(List<Claim> entries) {
        return entries.stream().map(Claim::id).toList();
    }
}
