package dev.cordon.it.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Death;
import dev.cordon.Handler;
import dev.cordon.PoisonPolicy;
import dev.cordon.Schedule;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.contract.ManualWorker;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.postgres.store.PostgresStore;
import dev.cordon.spi.WorkerSession;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A JVM's clock cannot be set, so these tests set the database's: its time functions are shadowed on the search path. */
class ClockTest extends PostgresTestBase {
    private static final List<String> CLOCKS = List.of(
            "now", "clock_timestamp", "statement_timestamp", "transaction_timestamp", "pg_postmaster_start_time");

    private final String steppedSchema = database.newSchema();

    @ParameterizedTest(name = "by {0} minutes")
    @ValueSource(ints = {-5, 5})
    void aNodeWhoseClockIsOffStartsNothingEarlyOrLateAndTakesNobodyForDead(int minutes) {
        WorkQueue skewed = withDatabaseClockAhead(Duration.ofMinutes(minutes));
        for (int i = 0; i < 2; i++) {
            skewed.worker().heartbeat(BEAT).handle(TEXT, (text, run) -> {}).start();
        }

        long later = skewed.enqueue(TEXT.task("later").delayedBy(Duration.ofMinutes(4)))
                .id();
        long soon = skewed.enqueue(TEXT.task("soon").delayedBy(Duration.ofMillis(300)))
                .id();
        skewed.schedule("s", Schedule.every(Duration.ofMinutes(4)), TEXT.task("tick"));
        waitUntil(() -> skewed.tasks().inState(TaskState.SUCCEEDED).count() >= 2);

        TaskStatus done = skewed.find(soon).orElseThrow();
        assertThat(Duration.between(Instant.now(), done.createdAt())
                        .minusMinutes(minutes)
                        .abs())
                .as("the skew is real")
                .isLessThan(Duration.ofMinutes(1));
        assertThat(done.runAt()).isEqualTo(done.createdAt().plusMillis(300));
        assertThat(done.endedAt().orElseThrow()).isAfterOrEqualTo(done.runAt());
        assertThat(skewed.find(later).orElseThrow().state()).isEqualTo(TaskState.DELAYED);
        assertThat(skewed.tasks().ofSchedule("s").count()).isEqualTo(1);
        assertThat(skewed.deaths()).isEmpty();
    }

    @Test
    void aDayIsTwentyFourHoursOnANodeWhoseZoneLosesAnHourThatNight() throws InterruptedException {
        ZoneId zone = ZoneId.of("America/New_York");
        Instant eve = ZonedDateTime.of(2040, 3, 10, 12, 0, 0, 0, zone).toInstant();
        Duration day = Duration.ofDays(1);
        assertThat(Duration.between(eve, eve.atZone(zone).plusDays(1))).hasHours(23);
        TimeZone original = TimeZone.getDefault();
        closing(() -> TimeZone.setDefault(original));
        TimeZone.setDefault(TimeZone.getTimeZone(zone)); // The driver makes it the session's zone too.
        WorkQueue abroad = withDatabaseClockAhead(Duration.between(Instant.now(), eve));
        TaskKind<String> kind =
                TEXT.poison(PoisonPolicy.defaults().quarantineAfterFailures(1).failureCoolDown(day));

        long failing = abroad.enqueue(kind.task("hi")).id();
        long delayed = abroad.enqueue(kind.task("hi").delayedBy(day)).id();
        long fixed = abroad.enqueue(kind.task("hi").runAt(eve.plus(day))).id();
        abroad.worker()
                .handle(kind, (text, run) -> {
                    throw new IOException();
                })
                .runUntilIdle();

        assertThat(abroad.find(failing).orElseThrow().runAt())
                .isEqualTo(abroad.history(failing).get(0).at().plus(day));
        TaskStatus waiting = abroad.find(delayed).orElseThrow();
        assertThat(waiting.createdAt()).isBetween(eve.minusSeconds(600), eve.plusSeconds(600));
        assertThat(waiting.runAt()).isEqualTo(waiting.createdAt().plus(day));
        assertThat(abroad.find(fixed).orElseThrow().runAt()).isEqualTo(eve.plus(day));
    }

    @Test
    void aStepForwardsTakesNoLiveWorkerForDead() {
        WorkQueue stepped = withDatabaseClockAhead(Duration.ZERO);
        for (int i = 0; i < 3; i++) {
            stepped.worker()
                    .pollInterval(Duration.ofMillis(10))
                    .heartbeat(Duration.ofMillis(500))
                    .handle(TEXT, (text, run) -> {})
                    .start();
        }
        Instant step = Instant.now().plusSeconds(60);

        setDatabaseClockAhead(Duration.ofSeconds(60));

        waitUntil(() -> stepped.workers().stream()
                .allMatch(worker -> worker.lastHeartbeat().isAfter(step.plusSeconds(1))));
        assertThat(stepped.deaths()).isEmpty();
    }

    @Test
    void aStepBackStopsNeitherSchedulesNorRatesNorTheNoticingOfDeaths() {
        WorkQueue stepped = withDatabaseClockAhead(Duration.ZERO);
        TaskKind<String> rated = TaskKind.of("rated", String.class).rateLimit(1, Duration.ofMillis(300));
        Map<String, Schedule> schedules = Map.of(
                "interval", Schedule.every(Duration.ofMillis(300)),
                "delay", Schedule.afterEachRun(Duration.ofMillis(300)),
                "cron", Schedule.cron("* * * * * *", ZoneOffset.UTC));
        schedules.forEach((name, schedule) -> stepped.schedule(name, schedule, TEXT.task(name)));
        stepped.enqueueAll(Collections.nCopies(1000, rated.task("rated")));
        Map<String, Integer> runs = new ConcurrentHashMap<>();
        Handler<String> counting = (text, run) -> runs.merge(text, 1, Integer::sum);
        stepped.worker()
                .heartbeat(BEAT)
                .handle(TEXT, counting)
                .handle(rated, counting)
                .start();
        waitUntil(() -> runs.size() == 4);
        WorkerSession silent =
                closing(closing(PostgresStore.open(steppedUrl(), steppedSchema)).openSession(Duration.ofSeconds(1)));
        ManualWorker.join(silent, 1, List.of("default"), List.of(TEXT));

        // A real now() is constant in a transaction. The fake one is not, so it must not change while a schedule fires.
        setDatabaseClockAhead(Duration.ofHours(-1), "DO $$ BEGIN LOCK %s.schedule; END $$;".formatted(steppedSchema));
        runs.clear();

        waitUntil(() -> runs.size() == 4 && Collections.min(runs.values()) >= 2);
        waitUntil(() -> !stepped.deaths().isEmpty());
        assertThat(stepped.deaths()).extracting(Death::host).containsExactly(ManualWorker.HOST);
    }

    /** A queue of its own, since the schema's defaults and views are bound to their functions when it is installed. */
    private WorkQueue withDatabaseClockAhead(Duration offset) {
        setDatabaseClockAhead(offset);
        return closing(PostgresQueue.builder(steppedUrl()).schema(steppedSchema).build());
    }

    private String steppedUrl() {
        return database.jdbcUrl() + "&currentSchema=" + schema + ",pg_catalog";
    }

    private void setDatabaseClockAhead(Duration offset) {
        setDatabaseClockAhead(offset, "");
    }

    private void setDatabaseClockAhead(Duration offset, String firstInTransaction) {
        sql.run(firstInTransaction
                + CLOCKS.stream()
                        .map(clock ->
                                "CREATE OR REPLACE FUNCTION cordon.%1$s() RETURNS timestamptz LANGUAGE sql %3$s RETURN pg_catalog.%1$s() + interval '%2$s seconds'"
                                        .formatted(
                                                clock,
                                                offset.toSeconds(),
                                                clock.equals("clock_timestamp") ? "VOLATILE" : "STABLE"))
                        .collect(Collectors.joining(";")));
    }
}
