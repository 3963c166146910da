package dev.cordon.it.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Batch;
import dev.cordon.Bulk;
import dev.cordon.BulkItem;
import dev.cordon.KeyOrder;
import dev.cordon.PermanentFailure;
import dev.cordon.Run;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.WorkReport;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.spi.Monitor;
import java.io.IOException;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Bulk handlers, and the progress of a batch job, on PostgreSQL and real threads. */
class BulkWorkerTest extends PostgresTestBase {
    static final TaskKind<Integer> INDEX = TaskKind.of("index", Integer.class);

    final List<List<Integer>> calls = new CopyOnWriteArrayList<>();

    private List<Long> enqueueNumbers(TaskKind<Integer> kind, int count) {
        return queue.enqueueAll(IntStream.range(0, count).mapToObj(kind::task).toList()).stream()
                .map(each -> each.id())
                .toList();
    }

    private List<Integer> note(List<BulkItem<Integer>> items) {
        List<Integer> payloads = items.stream().map(BulkItem::payload).toList();
        calls.add(payloads);
        return payloads;
    }

    @Test
    void callsAreFullAndOtherKindsRunBesideThem() throws InterruptedException {
        enqueue(50, TEXT.task("before"));
        enqueueNumbers(INDEX, 1000);
        enqueue(50, TEXT.task("after"));

        WorkReport report = worker().concurrency(2)
                .handle(TEXT, (text, run) -> {})
                .handleBulk(INDEX, Bulk.of(100).maxWait(Duration.ofSeconds(10)), this::note)
                .runUntilIdle();

        assertThat(report.succeeded()).isEqualTo(1100);
        assertThat(calls.stream().flatMap(List::stream)).hasSize(1000).doesNotHaveDuplicates();
        assertThat(calls).hasSize(10);
    }

    @Test
    void aCallThatWaitsTakesTasksThatArriveAlthoughNoSlotIsFree() {
        worker().concurrency(1)
                .handleBulk(INDEX, Bulk.of(3).maxWait(Duration.ofMinutes(1)), this::note)
                .start();
        awaitState(enqueue(INDEX.task(1)), TaskState.RUNNING);
        awaitHeartbeats(5);
        awaitState(enqueue(INDEX.task(2)), TaskState.RUNNING);

        awaitState(enqueue(INDEX.task(3)), TaskState.SUCCEEDED);

        assertThat(calls).containsExactly(List.of(1, 2, 3));
    }

    @Test
    void aCallHasOneTaskOfEachOrderedKey() throws InterruptedException {
        TaskKind<Integer> kind = INDEX.order(KeyOrder.STRICT);
        queue.enqueueAll(IntStream.range(0, 60)
                .mapToObj(n -> kind.task(n).flowKey("key " + n % 20))
                .toList());

        worker().concurrency(2).handleBulk(kind, Bulk.of(100), this::note).runUntilIdle();

        assertThat(calls)
                .allSatisfy(call -> assertThat(call.stream().map(n -> n % 20)).doesNotHaveDuplicates());
        assertThat(calls.get(0)).hasSize(20);
        assertThat(calls.stream().flatMap(List::stream).filter(n -> n % 20 == 3))
                .containsExactly(3, 23, 43);
    }

    @Test
    void itemsCompleteInOneTransactionAndOneThatRollsItBackFailsAlone() throws InterruptedException {
        sql.run("CREATE TABLE cordon.indexed (n int)");
        List<Long> ids = enqueueNumbers(INDEX, 40);

        WorkReport report = worker().handleBulk(INDEX, Bulk.of(20), items -> {
                    try (Connection connection = database.dataSource().getConnection();
                            Statement statement = connection.createStatement()) {
                        connection.setAutoCommit(false);
                        for (BulkItem<Integer> item : items) {
                            if (item.payload() == 13) {
                                connection.rollback();
                                throw new PermanentFailure("refused");
                            }
                            statement.execute("INSERT INTO %s.indexed VALUES (%s)".formatted(schema, item.payload()));
                            item.run().within(connection).complete();
                        }
                        connection.commit();
                    }
                })
                .runUntilIdle();

        assertThat(report.succeeded()).isEqualTo(39);
        assertThat(sql.number("SELECT count(*) FROM cordon.indexed")).isEqualTo(39);
        assertThat(status(ids.get(13)).state()).isEqualTo(TaskState.FAILED);
        assertThat(ids).allMatch(id -> status(id).attempts() == 1);
    }

    @Test
    void aCallThatThrowsAfterItsCommitIsNotRepeated() throws InterruptedException {
        enqueueNumbers(INDEX, 10);

        WorkReport report = worker().handleBulk(INDEX, Bulk.of(10), items -> {
                    note(items);
                    Connection connection = transaction();
                    items.forEach(item -> item.run().within(connection).complete());
                    connection.commit();
                    throw new IOException("after the commit");
                })
                .runUntilIdle();

        assertThat(report.succeeded()).isEqualTo(10);
        assertThat(calls).hasSize(1);
    }

    @Test
    void cancellingOneItemDoesNotInterruptTheCall() {
        List<Long> ids = enqueueNumbers(INDEX, 3);
        CompletableFuture<BulkItem<Integer>> first = new CompletableFuture<>();
        worker().handleBulk(INDEX, Bulk.of(10), items -> {
                    note(items);
                    first.complete(items.get(0));
                    proceed.await();
                })
                .start();
        waitUntil(first::isDone);
        long cancelled = first.join().run().taskId();

        queue.tasks().withId(cancelled).cancel();
        waitUntil(() -> !first.join().process((n, run) -> {}));
        proceed.countDown();

        ids.forEach(id -> awaitState(id, id == cancelled ? TaskState.CANCELLED : TaskState.SUCCEEDED));
        assertThat(calls).hasSize(1);
    }

    @Test
    void cancellingEveryItemDoes() {
        enqueueNumbers(INDEX, 3);
        worker().handleBulk(INDEX, Bulk.of(10), items -> {
                    note(items);
                    proceed.await();
                })
                .start();
        waitUntil(() -> !calls.isEmpty());

        queue.tasks().ofKind("index").cancel();

        waitUntil(() -> count(TaskState.CANCELLED) == 3);
        assertThat(queue.overview().stuckRuns()).isZero();
    }

    @Test
    void aCallThatTimesOutIsInterruptedAndOnlyItsCauseCountsAnAttempt() {
        TaskKind<Integer> kind = INDEX.timeout(Duration.ofMillis(500));
        List<Long> ids = enqueueNumbers(kind, 4);
        worker().handleBulk(kind, Bulk.of(4), items -> {
                    if (note(items).contains(2)) {
                        proceed.await();
                    }
                })
                .start();

        waitUntil(() -> count(TaskState.SUCCEEDED) == 3 && status(ids.get(2)).attempts() > 0);

        assertThat(status(ids.get(2)).lastError().orElseThrow()).contains("Timed out");
        assertThat(List.of(ids.get(0), ids.get(1), ids.get(3)))
                .allMatch(id -> status(id).attempts() == 1);
    }

    @Test
    void eachItemIsMeasuredAsARunAndASplitIsNoFailure() throws InterruptedException {
        List<String> outcomes = new CopyOnWriteArrayList<>();
        Monitor monitor = new Monitor() {
            @Override
            public void ran(Run run, String outcome, long nanos) {
                outcomes.add(outcome);
            }
        };
        enqueueNumbers(INDEX, 2);

        open(PostgresQueue.builder(database.jdbcUrl()).monitor(monitor))
                .worker()
                .heartbeat(BEAT)
                .handleBulk(INDEX, Bulk.of(2), items -> {
                    if (note(items).contains(1)) {
                        throw new PermanentFailure("refused");
                    }
                })
                .runUntilIdle();

        assertThat(outcomes).containsExactlyInAnyOrder("split", "split", "succeeded", "failed_for_good");
    }

    @Test
    void aBatchJobReportsItsProgressOnTheCallingThread() throws InterruptedException {
        queue.enqueueBatch(Batch.named("all"), List.of(INDEX.task(0), INDEX.task(1)));
        Thread caller = Thread.currentThread();
        List<Long> seen = new ArrayList<>();

        worker().handle(INDEX, (n, run) -> {
                    if (n == 1) {
                        proceed.await();
                    }
                })
                .runUntilEnded("all", status -> {
                    assertThat(Thread.currentThread()).isSameAs(caller);
                    seen.add(status.succeeded());
                    if (status.succeeded() == 1) {
                        proceed.countDown();
                    }
                });

        assertThat(seen.stream().distinct()).containsExactly(0L, 1L, 2L);
    }
}
