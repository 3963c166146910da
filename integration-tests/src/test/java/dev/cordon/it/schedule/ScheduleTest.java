package dev.cordon.it.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.cordon.Finding;
import dev.cordon.PoisonPolicy;
import dev.cordon.Schedule;
import dev.cordon.ScheduleStatus;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.Worker;
import dev.cordon.contract.ManualWorker;
import dev.cordon.it.support.LogCapture;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.postgres.store.PostgresStore;
import dev.cordon.schedule.FireTimes;
import dev.cordon.spi.UpkeepStore.Outcome;
import dev.cordon.spi.WorkerSession;
import dev.cordon.spi.claim.Scope;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.postgresql.ds.PGSimpleDataSource;

class ScheduleTest extends PostgresTestBase {
    private static final Schedule HOURLY = Schedule.every(Duration.ofHours(1));
    private static final Schedule DAILY = Schedule.every(Duration.ofDays(1));

    private final List<Instant> served = new CopyOnWriteArrayList<>();

    @Test
    void aDeclarationCommitsAndRollsBackWithTheCallersTransaction() throws SQLException {
        Connection connection = transaction();
        String settings = "SELECT string_agg(name || setting, ',') FROM pg_settings WHERE name !~ '^plpgsql'";
        List<String> before = sql.run(connection, settings);

        queue.within(connection).schedule("rolled back", HOURLY, TEXT.task("hi"));
        connection.rollback();
        assertThat(queue.within(connection).schedule("kept", HOURLY, TEXT.task("hi")))
                .isTrue();
        assertThat(queue.within(connection).schedule("kept", HOURLY, TEXT.task("hi")))
                .isFalse();
        assertThat(sql.run(connection, settings)).isEqualTo(before);
        assertThat(queue.schedules().list("", 10)).isEmpty();
        connection.commit();

        assertThat(queue.schedules().list("", 10)).singleElement().satisfies(schedule -> {
            assertThat(schedule.name()).isEqualTo("kept");
            assertThat(schedule.nextFireTime()).isPresent();
        });
    }

    @Test
    void onAConnectionWithNoTransactionADeclarationCommitsAtOnce() throws SQLException {
        Connection connection = closing(database.dataSource().getConnection());

        queue.within(connection).schedule("s", HOURLY, TEXT.task("hi"));

        assertThat(queue.schedules().find("s").orElseThrow().nextFireTime()).isPresent();
        assertThat(connection.getAutoCommit()).isTrue();
    }

    @Test
    void anOpenTransactionThatHasChangedAScheduleBlocksNobody() throws SQLException {
        queue.schedule("s", HOURLY, TEXT.task("old"));
        List<String> seen = new CopyOnWriteArrayList<>();
        worker().handle(TEXT, (text, run) -> {
                    proceed.await();
                    seen.add(text);
                })
                .start();
        waitUntil(() -> count(TaskState.RUNNING) == 1);

        Connection connection = transaction();
        queue.within(connection).schedule("s", HOURLY, TEXT.task("new"));
        proceed.countDown();
        waitUntil(() -> count(TaskState.SUCCEEDED) == 1);
        queue.schedules().trigger("s");
        waitUntil(() -> count(TaskState.SUCCEEDED) == 2);
        connection.commit();
        queue.schedules().trigger("s");
        waitUntil(() -> count(TaskState.SUCCEEDED) == 3);

        assertThat(seen).containsExactly("old", "old", "new");
    }

    @Test
    void aBatchJobRunsAllThatATransactionHasDeclaredAsItWasDeclaredLast() throws Exception {
        Connection connection = transaction();
        for (int i = 0; i < 120; i++) {
            queue.within(connection).schedule("s" + i, HOURLY, TEXT.task("first"));
            queue.within(connection).schedule("s" + i, HOURLY, TEXT.task("last"));
        }
        connection.commit();
        List<String> seen = new CopyOnWriteArrayList<>();

        worker().handle(TEXT, (text, run) -> seen.add(text)).runUntilIdle();

        assertThat(seen).hasSize(120).containsOnly("last");
    }

    @Test
    void whatComesAfterADeclarationsCommitIsNotUndoneByIt() throws SQLException {
        Connection connection = transaction();
        for (String name : List.of("deleted", "paused", "declared again")) {
            queue.within(connection).schedule(name, HOURLY, TEXT.task("hi"));
        }
        connection.commit();

        assertThat(queue.schedules().delete("deleted")).isTrue();
        assertThat(queue.schedules().pause("paused")).isTrue();
        assertThat(queue.schedule("declared again", DAILY, TEXT.task("hi"))).isTrue();

        assertThat(queue.schedules().list("", 10))
                .extracting(ScheduleStatus::name, ScheduleStatus::schedule, ScheduleStatus::paused)
                .containsExactly(tuple("declared again", DAILY, false), tuple("paused", HOURLY, true));
    }

    @Test
    void aDeclarationThatThisJvmCannotReadBlocksNoOther() throws Exception {
        Connection connection = transaction();
        queue.within(connection).schedule("a", Schedule.cron("@daily", ZoneOffset.UTC), TEXT.task("hi"));
        queue.within(connection).schedule("b", HOURLY, TEXT.task("hi"));
        connection.commit();
        sql.run("UPDATE cordon.declaration SET zone = 'Mars/Olympus' WHERE name = 'a'");

        assertThat(worker().handle(TEXT, (text, run) -> {}).runUntilIdle().succeeded())
                .isEqualTo(1);
        assertThat(queue.schedules().find("a").orElseThrow().nextFireTime()).isEmpty();
    }

    @Test
    void aWorkerThatKnowsTheZoneWorksOutTheTimeThatAnotherCouldNot() throws Exception {
        Connection connection = transaction();
        queue.within(connection).schedule("a", Schedule.cron("@yearly", ZoneOffset.UTC), TEXT.task("hi"));
        connection.commit();
        sql.run("UPDATE cordon.declaration SET zone = 'Mars/Olympus'");
        assertThat(queue.schedules().find("a")).isPresent();
        sql.run("UPDATE cordon.schedule SET zone = 'Z'");

        assertThat(worker().handle(TEXT, (text, run) -> {}).runUntilIdle().succeeded())
                .isZero();

        assertThat(queue.schedules().find("a").orElseThrow().nextFireTime().orElseThrow())
                .isInTheFuture();
    }

    @Test
    void aScheduleInAnUnknownZoneIsListedAndCanBeRepairedUnderARunningWorker() {
        LogCapture log = closing(new LogCapture());
        queue.schedule("a", Schedule.cron("0 0 * * *", ZoneOffset.UTC), TEXT.task("hi"));
        sql.run("UPDATE cordon.schedule SET zone = 'Mars/Olympus', next_at = now()");
        worker().handle(TEXT, (text, run) -> {}).start();
        waitUntil(() -> log.text().contains("Mars/Olympus"));

        assertThat(queue.schedules().list("", 10))
                .extracting(status -> status.schedule().timing())
                .containsExactly(new Schedule.Unreadable("0 0 * * *", "Mars/Olympus"));
        assertThat(queue.schedules().pause("a")).isTrue();
        assertThat(queue.schedules().resume("a")).isTrue();
        assertThat(queue.schedule("a", Schedule.cron("* * * * * *", ZoneOffset.UTC), TEXT.task("hi")))
                .isTrue();

        waitUntil(() -> count(TaskState.SUCCEEDED) > 0);
    }

    @Test
    void aScheduleThatOnlyClosedQueuesDeclaredDoesNotFireAndIsReported() throws Exception {
        WorkQueue oldRelease = open(PostgresQueue.builder(database.jdbcUrl()));
        oldRelease.scheduleWhileOpen("renamed", HOURLY, TEXT.task("hi"));
        oldRelease.scheduleWhileOpen("kept", HOURLY, TEXT.task("hi"));
        oldRelease.scheduleWhileOpen("now in code", HOURLY, TEXT.task("hi"));
        queue.scheduleWhileOpen("kept", HOURLY, TEXT.task("hi"));
        queue.schedule("now in code", HOURLY, TEXT.task("hi"));
        oldRelease.close();

        worker().handle(TEXT, (text, run) -> {}).runUntilIdle();

        assertThat(queue.tasks().list(10))
                .extracting(task -> task.schedule().orElseThrow())
                .containsExactlyInAnyOrder("kept", "now in code");
        assertThat(queue.schedules().list("", 10))
                .filteredOn(ScheduleStatus::orphaned)
                .extracting(ScheduleStatus::name)
                .containsExactly("renamed");
        assertThat(sql.run("SELECT name FROM cordon.schedules WHERE orphaned")).containsExactly("renamed");
        assertThat(queue.overview().findings()).singleElement().satisfies(finding -> {
            assertThat(finding.type()).isEqualTo(Finding.Type.SCHEDULE_ORPHANED);
            assertThat(finding.message()).contains("\"renamed\"");
        });
    }

    @Test
    void aScheduleWhoseNodeHasGoneSilentFiresAgainWhenThatRenewsItsLease() {
        queue.scheduleWhileOpen("s", HOURLY, TEXT.task("hi"));
        sql.run("UPDATE cordon.schedule_lease SET expires_at = now()");
        assertThat(queue.schedules().find("s").orElseThrow().orphaned()).isTrue();

        worker().handle(TEXT, (text, run) -> {}).start();

        waitUntil(() -> count(TaskState.SUCCEEDED) == 1);
    }

    @Test
    void aNodeDeclaresItsScheduleAgainWhenTheNodeThatChangedItHasGoneEvenIfItsPoolIsInUse() throws Exception {
        DataSource pool = pool(1);
        WorkQueue staying = open(PostgresQueue.builder(pool));
        WorkQueue leaving = open(PostgresQueue.builder(database.jdbcUrl()));
        for (String name : List.of("changed", "deleted", "held by another")) {
            staying.scheduleWhileOpen(name, HOURLY, TEXT.task("hi"));
            leaving.scheduleWhileOpen(name, DAILY, TEXT.task("hi"));
        }
        queue.schedules().delete("deleted");
        queue.scheduleWhileOpen("held by another", DAILY, TEXT.task("hi"));

        try (Connection unused = pool.getConnection()) {
            leaving.close();
            waitUntil(() ->
                    queue.schedules().find("changed").orElseThrow().schedule().equals(HOURLY));
        }
        staying.close();

        assertThat(queue.schedules().find("deleted")).isEmpty();
        assertThat(queue.schedules().find("held by another").orElseThrow().schedule())
                .isNotEqualTo(HOURLY);
    }

    @Test
    void theFirstNodeBackFromAnOutageLeavesAScheduleToTheNodeThatDeclaredItLast() {
        FailingDataSource toFirst = new FailingDataSource(database.jdbcUrl());
        FailingDataSource toLast = new FailingDataSource(database.jdbcUrl());
        WorkQueue first = open(PostgresQueue.builder(toFirst));
        first.scheduleWhileOpen("s", HOURLY, TEXT.task("hi"));
        open(PostgresQueue.builder(toLast)).scheduleWhileOpen("s", DAILY, TEXT.task("hi"));

        toFirst.down = true;
        toLast.down = true;
        waitUntil(() -> toFirst.hasRefused);
        sql.run("UPDATE cordon.schedule_lease SET expires_at = now()");
        toFirst.down = false;
        waitUntil(() -> sql.number("SELECT count(*) FROM cordon.schedule_lease WHERE expires_at > now()") == 1);
        // Closing waits for the rest of the renewal.
        first.close();

        assertThat(queue.schedules().find("s").orElseThrow().schedule()).isEqualTo(DAILY);
    }

    @Test
    void aNodeLeavesAScheduleToOneThatRenewsItsLeaseDuringTheTakeover() throws SQLException {
        WorkQueue first = open(PostgresQueue.builder(database.jdbcUrl()));
        FailingDataSource toLast = new FailingDataSource(database.jdbcUrl());
        first.scheduleWhileOpen("s", HOURLY, TEXT.task("hi"));
        open(PostgresQueue.builder(toLast)).scheduleWhileOpen("s", DAILY, TEXT.task("hi"));
        toLast.down = true;
        sql.run("UPDATE cordon.schedule_lease SET expires_at = now() WHERE NOT overridden");

        Connection renewal = transaction();
        sql.run(
                renewal,
                "UPDATE cordon.schedule_lease SET expires_at = now() + interval '1 hour' WHERE NOT overridden");
        String pid = sql.run(renewal, "SELECT pg_backend_pid()").get(0);
        waitUntil(() ->
                sql.number("SELECT count(*) FROM pg_stat_activity WHERE " + pid + " = ANY (pg_blocking_pids(pid))")
                        > 0);
        renewal.commit();
        // Closing waits for the rest of the takeover.
        first.close();

        assertThat(queue.schedules().find("s").orElseThrow().schedule()).isEqualTo(DAILY);
    }

    @Test
    void aWorkerIsToldToPauseWhileTheOnlyDueScheduleIsLocked() throws SQLException {
        queue.schedule("s", HOURLY, TEXT.task("hi"));
        WorkerSession session =
                closing(closing(PostgresStore.open(database.jdbcUrl(), schema)).openSession(Duration.ofSeconds(30)));
        Scope scope = ManualWorker.join(session, 1, List.of(TEXT.queue()), List.of(TEXT)).scope;
        Supplier<Outcome> fire = () -> session.upkeep()
                .fire(scope, schedule -> FireTimes.firing(schedule, PoisonPolicy.defaults(), Duration.ofSeconds(1)));
        Connection connection = transaction();
        sql.run(connection, "SELECT name FROM cordon.schedule FOR UPDATE");

        Outcome whileLocked = fire.get();
        connection.rollback();

        assertThat(whileLocked.count()).isZero();
        assertThat(whileLocked.nextDue().orElseThrow()).isBetween(Duration.ofMillis(100), Duration.ofSeconds(1));
        assertThat(fire.get().count()).isOne();
    }

    @Test
    void twoWorkersServeEachTimeOnceAndNeverAtOnce() {
        AtomicInteger running = new AtomicInteger();
        List<Integer> together = new CopyOnWriteArrayList<>();
        for (int i = 0; i < 2; i++) {
            worker().handle(TEXT, (text, run) -> {
                        together.add(running.incrementAndGet());
                        served.add(run.fireTime().orElseThrow());
                        count(TaskState.RUNNING);
                        running.decrementAndGet();
                    })
                    .start();
        }

        queue.schedule("s", Schedule.every(Duration.ofMillis(20)).catchingUp(1000), TEXT.task("hi"));
        waitUntil(() -> served.size() >= 20);

        assertThat(together).containsOnly(1);
        for (int i = 0; i < 20; i++) {
            assertThat(served.get(i)).isEqualTo(served.get(0).plusMillis(20L * i));
        }
    }

    @Test
    void aCronScheduleServesWholeSeconds() {
        queue.schedule("s", Schedule.cron("* * * * * *", ZoneOffset.UTC), TEXT.task("hi"));
        worker().handle(TEXT, (text, run) -> served.add(run.fireTime().orElseThrow()))
                .start();

        waitUntil(() -> served.size() >= 2);
        assertThat(served).allMatch(time -> time.toEpochMilli() % 1000 == 0).doesNotHaveDuplicates();
    }

    @Test
    void afterDowntimeAScheduleRunsOnceSkipsOrCatchesUpAsChosen() throws InterruptedException {
        queue.schedule("once", HOURLY, TEXT.task("once"));
        queue.schedule("skip", HOURLY.skippingMissed(), TEXT.task("skip"));
        queue.schedule("three", HOURLY.catchingUp(3), TEXT.task("three"));
        sql.run("UPDATE cordon.schedule SET next_at = next_at - interval '10.5 hours'");
        List<String> ran = new CopyOnWriteArrayList<>();

        worker().handle(TEXT, (text, run) -> ran.add(text)).runUntilIdle();

        assertThat(ran).containsExactlyInAnyOrder("once", "three", "three", "three");
        assertThat(
                        sql.run(
                                "SELECT DISTINCT round(extract(epoch FROM next_fire_time - now()) / 600) FROM cordon.schedules"))
                .containsExactly("3");
    }

    @Test
    void aWeeklyScheduleFiresOnceAWeekThoughItIsDeclaredAgainEveryDay() throws InterruptedException {
        List<Integer> firedOn = new CopyOnWriteArrayList<>();
        for (int day = 0; day < 8; day++) {
            int today = day;
            queue.schedule("s", Schedule.every(Duration.ofDays(7)), TEXT.task("from deploy " + day));
            worker().handle(TEXT, (text, run) -> firedOn.add(today)).runUntilIdle();
            sql.run("""
                    UPDATE cordon.schedule
                    SET next_at = next_at - interval '24 hours', last_fire_time = last_fire_time - interval '24 hours'
                    """);
        }

        assertThat(firedOn).containsExactly(0, 7);
    }

    @Test
    void aHundredThousandSchedulesCostAnIdleWorkerNothing() {
        Month farOff = LocalDate.now(ZoneOffset.UTC).getMonth().plus(6);
        queue.schedule("site:0", Schedule.cron("0 0 1 " + farOff.getValue() + " *", ZoneOffset.UTC), TEXT.task("hi"));
        Worker worker = worker().handle(TEXT, (text, run) -> {}).start();
        sql.run("""
                DO $$ BEGIN
                LOCK cordon.schedule;
                INSERT INTO cordon.schedule (name, timing, cron, zone, spread, catch_up, queue, kind, priority, payload, next_at)
                SELECT 'site:' || n, timing, cron, zone, spread, catch_up, queue, kind, priority, payload, now() + interval '1 day'
                FROM cordon.schedule, generate_series(1, 100000) n;
                END $$
                """);
        queue.schedules().trigger("site:77");
        waitUntil(() -> count(TaskState.SUCCEEDED) == 1);
        awaitHeartbeats(20);
        worker.close();

        waitUntil(() ->
                sql.number("SELECT n_tup_ins FROM pg_stat_user_tables WHERE relid = 'cordon.running'::regclass") == 1);
        assertThat(rowsRead("schedule")).isLessThan(5000);
    }

    @Test
    @Timeout(30)
    void aScheduleThatThisJvmCannotReadBlocksNeitherAnotherNorTheEndOfAJob() throws InterruptedException {
        queue.schedule("bad", Schedule.cron("* * * * * *", ZoneOffset.UTC), TEXT.task("hi"));
        sql.run("UPDATE cordon.schedule SET zone = 'Mars/Olympus', next_at = now()");
        queue.schedule("good", HOURLY, TEXT.task("hi"));

        worker().handle(TEXT, (text, run) -> {}).runUntilIdle();

        assertThat(queue.tasks().ofSchedule("good").inState(TaskState.SUCCEEDED).count())
                .isOne();
    }

    @Test
    void aTaskWithItsOwnTimeOrKeyCannotBeScheduled() {
        assertThatThrownBy(() -> queue.schedule("s", HOURLY, TEXT.task("hi").uniqueBy("k")))
                .hasMessageContaining("no delay, time, deadline, unique key or batch");
        assertThatThrownBy(() -> queue.schedule("", HOURLY, TEXT.task("hi"))).hasMessageStartingWith("Schedule name");
    }

    /** A data source that refuses connections while it is down. */
    private static final class FailingDataSource extends PGSimpleDataSource {
        volatile boolean down;
        volatile boolean hasRefused;

        FailingDataSource(String jdbcUrl) {
            setUrl(jdbcUrl);
        }

        @Override
        public Connection getConnection() throws SQLException {
            if (down) {
                hasRefused = true;
                throw new SQLException("Connection refused", "08001");
            }
            return super.getConnection();
        }
    }
}
