package dev.cordon.it.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Run;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.postgres.PostgresQueue;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Checkpoints of many runs at once, on an application's pool. */
class SharedCheckpointTest extends PostgresTestBase {
    private static final int RUNS = 16;
    private static final int STEPS = 20;

    private final List<Run> runs = new CopyOnWriteArrayList<>();
    private final Executor threads = threads();

    @BeforeEach
    void startRuns() {
        enqueue(RUNS, TEXT.task("hi"));
        closing(open(PostgresQueue.builder(pool(RUNS)))
                .worker()
                .concurrency(RUNS)
                .handle(TEXT, (text, run) -> {
                    runs.add(run);
                    proceed.await();
                })
                .start());
        waitUntil(() -> runs.size() == RUNS);
    }

    @Test
    void checkpointsShareCommitsAndEachIsStoredWhenItsCallReturns() {
        sql.run("""
                CREATE TABLE cordon.written (xid xid8);
                CREATE FUNCTION cordon.log() RETURNS trigger LANGUAGE plpgsql
                AS 'BEGIN INSERT INTO cordon.written VALUES (pg_current_xact_id()); RETURN NULL; END';
                CREATE TRIGGER log AFTER INSERT OR UPDATE ON cordon.checkpoint FOR EACH ROW EXECUTE FUNCTION cordon.log()
                """);

        checkpointAtOnce().forEach(CompletableFuture::join);

        assertThat(sql.number("SELECT count(*) FROM cordon.written")).isEqualTo(RUNS * STEPS);
        assertThat(sql.number("SELECT count(DISTINCT xid) FROM cordon.written")).isLessThan(RUNS * STEPS);
    }

    @Test
    void onlyTheRunsWithAnOpenTransactionWaitForIt() throws Exception {
        Connection open = transaction();
        runs.subList(0, 4).forEach(run -> run.within(open).checkpoint("open"));

        List<CompletableFuture<Void>> calls = checkpointAtOnce();

        calls.subList(4, RUNS).forEach(CompletableFuture::join);
        assertThat(calls.subList(0, 4)).noneMatch(CompletableFuture::isDone);
        open.commit();
        calls.forEach(CompletableFuture::join);
    }

    @Test
    void onlyTheRunsThatHaveLostTheirTasksAreRefused() {
        List<Run> lost = runs.subList(RUNS - 4, RUNS);
        lost.forEach(run -> sql.run("UPDATE cordon.running SET claim = claim + 100 WHERE task_id = " + run.taskId()));

        List<CompletableFuture<Void>> calls = checkpointAtOnce();

        calls.subList(0, RUNS - 4).forEach(CompletableFuture::join);
        assertThat(calls.subList(RUNS - 4, RUNS))
                .allSatisfy(call -> assertThat(
                                call.handle((none, failure) -> failure).join())
                        .hasCauseInstanceOf(CancellationException.class));
        assertThat(sql.number("SELECT count(*) FROM cordon.checkpoint")).isEqualTo(RUNS - 4);
    }

    @Test
    void manyThreadsOfOneRunCanCheckpointAtOnce() {
        List<CompletableFuture<Void>> calls = new ArrayList<>();
        for (int i = 0; i < RUNS * STEPS; i++) {
            int state = i;
            calls.add(CompletableFuture.runAsync(() -> runs.get(0).checkpoint(state), threads));
        }

        calls.forEach(CompletableFuture::join);
        assertThat(runs.get(0).lastCheckpoint(Integer.class)).isPresent();
    }

    private List<CompletableFuture<Void>> checkpointAtOnce() {
        return runs.stream()
                .map(run -> CompletableFuture.runAsync(() -> checkpointSteps(run), threads))
                .toList();
    }

    private void checkpointSteps(Run run) {
        for (int step = 0; step < STEPS; step++) {
            String state = run.taskId() + "/" + step;
            run.checkpoint(state);
            if (step % 5 == 4) {
                assertThat(run.lastCheckpoint(String.class)).contains(state);
            }
        }
    }

    private Executor threads() {
        ExecutorService pool = Executors.newFixedThreadPool(RUNS);
        closing((AutoCloseable) pool::shutdownNow);
        return pool;
    }
}
