package dev.cordon.it.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.cordon.PoisonPolicy;
import dev.cordon.Publisher;
import dev.cordon.RecurringTask;
import dev.cordon.Schedule;
import dev.cordon.ScheduleStatus;
import dev.cordon.Task;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.contract.ManualWorker;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.it.support.TcpRelay;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.postgres.store.PostgresStore;
import dev.cordon.schedule.FireTimes;
import dev.cordon.spi.WorkerSession;
import dev.cordon.spi.claim.Scope;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ManySchedulesTest extends PostgresTestBase {
    /** With a spread, since an array of "PT0S" has the bytes by which round trips are counted. */
    private static final Schedule HOURLY = Schedule.every(Duration.ofHours(1)).spreadOver(Duration.ofMillis(1));

    private static final Schedule DAILY = Schedule.every(Duration.ofDays(1));

    @Test
    void theyCommitAndRollBackWithTheCallersTransaction() throws SQLException {
        Connection connection = transaction();
        queue.within(connection).scheduleAll(schedules("rolled back", 3, HOURLY));
        connection.rollback();

        assertThat(queue.within(connection).scheduleAll(schedules("kept", 2, HOURLY)))
                .containsExactlyInAnyOrder("kept0", "kept1");
        assertThat(queue.within(connection).scheduleAll(schedules("kept", 3, HOURLY)))
                .containsExactly("kept2");
        assertThat(queue.schedules().list("", 10)).isEmpty();
        connection.commit();

        assertThat(queue.schedules().list("", 10))
                .extracting(ScheduleStatus::name)
                .containsExactly("kept0", "kept1", "kept2");
    }

    @Test
    void declaringAndListingManyTakeAsManyRoundTripsAsAFew() throws IOException {
        TcpRelay relay = closing(new TcpRelay(database.jdbcUrl()));
        WorkQueue far = open(PostgresQueue.builder(relay.jdbcUrl()));
        far.scheduleAll(schedules("first", 2, HOURLY));

        long few = roundTrips(relay, () -> far.scheduleAll(schedules("few", 2, HOURLY)));
        long many = roundTrips(relay, () -> far.scheduleAll(schedules("many", 2000, HOURLY)));
        declareInTransaction(schedules("few", 2, DAILY));
        long fewListed = roundTrips(relay, () -> far.schedules().list("", 10_000));
        declareInTransaction(schedules("many", 2000, DAILY));
        long manyListed = roundTrips(relay, () -> far.schedules().list("", 10_000));

        // The pool may check a connection before it lends it.
        assertThat(many).isLessThanOrEqualTo(few + 3);
        assertThat(manyListed).isLessThanOrEqualTo(fewListed + 3);
        assertThat(sql.number("SELECT count(*) FROM cordon.schedules WHERE period = '24 hours'"))
                .isEqualTo(2002);
    }

    @Test
    void aWorkerAppliesAndFiresManyInAsManyRoundTripsAsAFew() throws IOException {
        TcpRelay relay = closing(new TcpRelay(database.jdbcUrl()));
        Runnable fire = firing(relay.jdbcUrl());

        declareInTransaction(schedules("few", 2, HOURLY));
        long few = roundTrips(relay, fire);
        declareInTransaction(schedules("many", 500, HOURLY));
        long many = roundTrips(relay, fire);

        assertThat(many).isLessThanOrEqualTo(few);
        assertThat(queue.tasks().count()).isEqualTo(502);
    }

    @Test
    void aWorkerTakesLargePayloadsInSeveralTransactions() {
        Task<String> large = TEXT.task("x".repeat(1_000_000));
        Runnable fire = firing(database.jdbcUrl());
        declareInTransaction(IntStream.range(0, 40)
                .mapToObj(i -> RecurringTask.of("s" + i, HOURLY, large))
                .toList());

        fire.run();
        assertThat(sql.number("SELECT count(*) FROM cordon.schedules")).isEqualTo(17);
        assertThat(queue.schedules().list("", 100)).hasSize(40);
        fire.run();
        assertThat(queue.tasks().count()).isEqualTo(34);
        fire.run();
        assertThat(queue.tasks().count()).isEqualTo(40);
    }

    @Test
    void aLockedScheduleDelaysNeitherTheCallNorTheOthers() throws SQLException {
        queue.scheduleAll(schedules("s", 3, HOURLY));
        Runnable fire = firing(database.jdbcUrl());
        fire.run();
        Connection connection = transaction();
        sql.run(connection, "SELECT name FROM cordon.schedule WHERE name = 's0' FOR UPDATE");
        sql.run(connection, """
                SELECT task_id FROM cordon.waiting WHERE task_id = (SELECT tick FROM cordon.schedules WHERE name = 's1') FOR UPDATE
                """);
        String daily = "SELECT name FROM cordon.schedules WHERE period = '24 hours' ORDER BY name";

        assertThat(queue.scheduleAll(schedules("s", 4, DAILY))).hasSize(4);
        fire.run();
        assertThat(sql.run(daily)).containsExactly("s2", "s3");

        connection.rollback();
        fire.run();
        assertThat(sql.run(daily)).containsExactly("s0", "s1", "s2", "s3");
    }

    @Test
    void theChangesOfEachScheduleAreAppliedInTheirOrder() throws SQLException {
        queue.scheduleAll(schedules("s", 4, HOURLY));
        firing(database.jdbcUrl()).run();
        Connection connection = transaction();
        Publisher within = queue.within(connection);
        within.schedules().pause("s0");
        within.schedules().pause("s1");
        within.schedules().delete("s2");
        within.scheduleAll(schedules("s", 4, DAILY));
        within.schedules().resume("s1");
        within.schedules().pause("s2");
        within.schedules().delete("s3");
        connection.commit();

        assertThat(queue.schedules().list("", 10))
                .extracting(
                        ScheduleStatus::name,
                        ScheduleStatus::schedule,
                        ScheduleStatus::paused,
                        status -> status.tick().isPresent())
                .containsExactly(
                        tuple("s0", DAILY, true, true),
                        tuple("s1", DAILY, false, true),
                        tuple("s2", DAILY, true, false));
        assertThat(queue.tasks().inState(TaskState.CANCELLED).list(10))
                .extracting(tick -> tick.schedule().orElseThrow())
                .containsExactlyInAnyOrder("s2", "s3");
    }

    @Test
    void nodesThatDeclareTheSameSchedulesInAnyOrderBesideWorkersMakeOneTickOfEach() {
        worker().handle(TEXT, (text, run) -> {}).start();
        worker().handle(TEXT, (text, run) -> {}).start();

        List<CompletableFuture<Set<String>>> calls = IntStream.range(0, 4)
                .mapToObj(seed -> {
                    List<RecurringTask> shuffled = new ArrayList<>(schedules("s", 600, HOURLY));
                    Collections.shuffle(shuffled, new Random(seed));
                    return CompletableFuture.supplyAsync(
                            () -> queue.scheduleAll(shuffled), task -> new Thread(task).start());
                })
                .toList();

        assertThat(calls.stream().flatMap(call -> call.join().stream()))
                .hasSize(600)
                .doesNotHaveDuplicates();
        waitUntil(() -> count(TaskState.SUCCEEDED) >= 600);
        assertThat(sql.run("SELECT DISTINCT count(*) FROM cordon.tasks GROUP BY schedule"))
                .containsExactly("1");
    }

    private static List<RecurringTask> schedules(String prefix, int count, Schedule schedule) {
        return IntStream.range(0, count)
                .mapToObj(i -> RecurringTask.of(prefix + i, schedule, TEXT.task("hi")))
                .toList();
    }

    private void declareInTransaction(List<RecurringTask> schedules) {
        try {
            Connection connection = transaction();
            queue.within(connection).scheduleAll(schedules);
            connection.commit();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns what applies the pending changes and fires the due schedules once, as a worker does. */
    private Runnable firing(String jdbcUrl) {
        WorkerSession session =
                closing(closing(PostgresStore.open(jdbcUrl, schema)).openSession(Duration.ofSeconds(30)));
        Scope scope = ManualWorker.join(session, 1, List.of(TEXT.queue()), List.of(TEXT)).scope;
        return () -> session.upkeep()
                .fire(scope, schedule -> FireTimes.firing(schedule, PoisonPolicy.defaults(), Duration.ofSeconds(1)));
    }

    private static long roundTrips(TcpRelay relay, Runnable calls) {
        int before = relay.sent().length();
        calls.run();
        return relay.sent().substring(before).split(TcpRelay.SYNC, -1).length - 1L;
    }
}
