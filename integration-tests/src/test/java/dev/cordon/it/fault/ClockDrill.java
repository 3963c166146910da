package dev.cordon.it.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Schedule;
import dev.cordon.TaskState;
import dev.cordon.it.fault.support.DrillEnvironment;
import dev.cordon.it.fault.support.DrillPayload;
import dev.cordon.it.fault.support.HandlerEvent;
import dev.cordon.it.fault.support.ServerClock;
import dev.cordon.testkit.EmbeddedDatabase;
import dev.cordon.testkit.TestDatabase;
import dev.cordon.util.Units;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Steps of the database's clock, forwards and back. No worker may be declared dead, and schedules and rates must go on. */
final class ClockDrill implements FaultDrill {
    /**
     * Each step back is longer than the drill waits for anything. A retry that was waiting keeps its time through a step back,
     * so the last step goes past all the others.
     */
    private static final List<Duration> OFFSETS = List.of(
            Duration.ofSeconds(60),
            Duration.ofHours(-1),
            Duration.ofHours(1),
            Duration.ofMinutes(50),
            Duration.ofHours(2));

    /** By the serial number of their payloads. */
    private static final Map<Long, Schedule> SCHEDULES = Map.of(
            -1L, Schedule.every(Duration.ofSeconds(1)),
            -2L, Schedule.afterEachRun(Duration.ofSeconds(1)),
            -3L, Schedule.cron("* * * * * *", ZoneOffset.UTC));

    @Override
    public void run(DrillEnvironment env) throws Exception {
        EmbeddedDatabase server = env.closing(TestDatabase.embedded());
        ServerClock clock = new ServerClock(server, env.directory);
        env.open(server.jdbcUrl());
        env.load().includeAtMostOnce();
        SCHEDULES.forEach((serial, schedule) -> env.queue()
                .schedule(
                        "schedule" + serial,
                        schedule,
                        new DrillPayload(serial, DrillPayload.Act.RETURN, 20)
                                .task()
                                .priority(1)));
        env.startIdleWorker(server.jdbcUrl(), DrillEnvironment.SHORT_WAITS);
        env.startWorkers(2, server.jdbcUrl(), DrillEnvironment.SHORT_WAITS);

        Duration offset = Duration.ZERO;
        for (Duration next : OFFSETS) {
            List<Long> rated = reachRateLimit(env);
            clock.setAhead(next);
            long stepped = System.nanoTime();
            assertThat(Duration.between(Instant.now(), serverTime(env)))
                    .as("the server's offset")
                    .isCloseTo(next, Duration.ofSeconds(10));
            Duration ticking = awaitTwoTicksOfEach(env);
            env.waitUntil("the rated tasks have run", () -> succeeded(env, rated) == rated.size());
            Duration step = next.minus(offset);
            env.report("%s %s: each schedule had run twice in %s, and the rated tasks in %s"
                    .formatted(
                            Units.time(step.abs()),
                            step.isNegative() ? "back" : "forwards",
                            Units.time(ticking),
                            Units.time(Duration.ofNanos(System.nanoTime() - stepped))));
            env.pause(DrillEnvironment.SHORT_LEASE, 500);
            offset = next;
        }

        SCHEDULES.keySet().forEach(serial -> env.queue().schedules().delete("schedule" + serial));
        assertThat(env.verify().deaths()).isEmpty();
    }

    /** Enqueues what the rate allows in three seconds, and returns when a third of it has run. */
    private static List<Long> reachRateLimit(DrillEnvironment env) {
        List<Long> ids = Stream.generate(() -> env.load().enqueue(DrillPayload.Act.RETURN_RATED, Duration.ZERO))
                .limit(15)
                .toList();
        env.waitUntil("the rate limit is reached", () -> succeeded(env, ids) >= 5);
        return ids;
    }

    /** The first may have been made before the step. */
    private static Duration awaitTwoTicksOfEach(DrillEnvironment env) {
        long start = System.nanoTime();
        Map<Long, Long> before =
                SCHEDULES.keySet().stream().collect(Collectors.toMap(serial -> serial, serial -> ticks(env, serial)));
        before.forEach((serial, ticks) ->
                env.waitUntil(SCHEDULES.get(serial) + " goes on", () -> ticks(env, serial) >= ticks + 2));
        return Duration.ofNanos(System.nanoTime() - start);
    }

    private static long ticks(DrillEnvironment env, long serial) {
        return env.events()
                .filter(event -> event.type() == HandlerEvent.Type.STARTED && event.serial() == serial)
                .count();
    }

    private static long succeeded(DrillEnvironment env, List<Long> ids) {
        return env.queue()
                .tasks()
                .withId(ids.stream().mapToLong(id -> id).toArray())
                .inState(TaskState.SUCCEEDED)
                .count();
    }

    private static Instant serverTime(DrillEnvironment env) {
        return env.ledger()
                .jdbi()
                .withHandle(handle ->
                        handle.createQuery("SELECT now()").mapTo(Instant.class).one());
    }
}
