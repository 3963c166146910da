package dev.cordon.benchmarks.shape;

import static dev.cordon.benchmarks.agent.Setting.AT_MOST_ONCE;
import static dev.cordon.benchmarks.agent.Setting.AWAITS_SIGNAL;
import static dev.cordon.benchmarks.agent.Setting.BULK_ITEMS;
import static dev.cordon.benchmarks.agent.Setting.CALLERS;
import static dev.cordon.benchmarks.agent.Setting.CHECKPOINT;
import static dev.cordon.benchmarks.agent.Setting.CHILDREN;
import static dev.cordon.benchmarks.agent.Setting.CIRCUIT_BREAKER;
import static dev.cordon.benchmarks.agent.Setting.COMPLETE_IN_TRANSACTION;
import static dev.cordon.benchmarks.agent.Setting.DELAY_MILLIS;
import static dev.cordon.benchmarks.agent.Setting.FAILURES;
import static dev.cordon.benchmarks.agent.Setting.FLOW_KEYS;
import static dev.cordon.benchmarks.agent.Setting.KINDS;
import static dev.cordon.benchmarks.agent.Setting.MAX_RUNNING;
import static dev.cordon.benchmarks.agent.Setting.MAX_RUNNING_PER_KEY;
import static dev.cordon.benchmarks.agent.Setting.PAYLOAD_BYTES;
import static dev.cordon.benchmarks.agent.Setting.PRIORITIES;
import static dev.cordon.benchmarks.agent.Setting.QUEUES;
import static dev.cordon.benchmarks.agent.Setting.RESULT;
import static dev.cordon.benchmarks.agent.Setting.SANDBOXED;
import static dev.cordon.benchmarks.agent.Setting.SCHEDULED;
import static dev.cordon.benchmarks.agent.Setting.SHARE;
import static dev.cordon.benchmarks.agent.Setting.SLEEP_MILLIS;
import static dev.cordon.benchmarks.agent.Setting.STARTS_PER_SECOND;
import static dev.cordon.benchmarks.agent.Setting.STEPS;
import static dev.cordon.benchmarks.agent.Setting.STRICT_ORDER;
import static dev.cordon.benchmarks.agent.Setting.THROUGH_SQL;
import static dev.cordon.benchmarks.agent.Setting.UNIQUE_KEYS;
import static dev.cordon.benchmarks.agent.Setting.WITHIN_CONNECTION;
import static dev.cordon.benchmarks.harness.LibraryId.DBOS;
import static dev.cordon.benchmarks.harness.LibraryId.DB_SCHEDULER;
import static dev.cordon.benchmarks.harness.LibraryId.GRAPHILE;
import static dev.cordon.benchmarks.shape.Measure.BARE_TRANSACTIONS;
import static dev.cordon.benchmarks.shape.Measure.BULK_ENQUEUE;
import static dev.cordon.benchmarks.shape.Measure.CANCEL;
import static dev.cordon.benchmarks.shape.Measure.CHILD_REPLACEMENT;
import static dev.cordon.benchmarks.shape.Measure.DIRECT_CALLS;
import static dev.cordon.benchmarks.shape.Measure.DRAIN_WHILE_ENQUEUEING;
import static dev.cordon.benchmarks.shape.Measure.LARGEST_SHARE;
import static dev.cordon.benchmarks.shape.Measure.PICKUP;
import static dev.cordon.benchmarks.shape.Measure.SANDBOX_CALL;
import static dev.cordon.benchmarks.shape.Measure.SIGNAL;
import static dev.cordon.benchmarks.shape.Measure.SINGLE_ENQUEUE;
import static dev.cordon.benchmarks.shape.Trial.Condition.OLD_SNAPSHOT;
import static dev.cordon.benchmarks.shape.Trial.Condition.OWN_POOL;
import static dev.cordon.benchmarks.shape.Trial.Condition.RELAY;
import static dev.cordon.benchmarks.shape.Trial.drain;
import static java.time.Duration.ofSeconds;

import dev.cordon.benchmarks.agent.Setting;
import dev.cordon.benchmarks.agent.Work;
import dev.cordon.benchmarks.shape.Baseline.Fastest;
import dev.cordon.benchmarks.shape.Baseline.Measured;
import dev.cordon.benchmarks.shape.Baseline.Stated;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The table of shapes. To add one, add a row. A new {@link Setting} needs a line where each library reads it. */
public final class Shapes {
    /** Empty tasks of one kind, whose rate the others are compared with. */
    public static final Trial PLAIN_DRAIN = drain(Work.PLAIN);

    private static final Baseline PLAIN = new Measured("One kind", PLAIN_DRAIN);
    private static final Trial BARE = Trial.of(BARE_TRANSACTIONS, Work.PLAIN).withCap(ofSeconds(1));
    private static final Trial IDLE_PICKUP = Trial.of(PICKUP, Work.PLAIN).withTasks(100);
    private static final Trial SINGLE_UNIQUE =
            Trial.of(SINGLE_ENQUEUE, Work.of(UNIQUE_KEYS)).withCap(ofSeconds(1));
    private static final Trial SANDBOXED_DRAIN = drain(Work.of(SANDBOXED));
    private static final Trial THREE_STEPS = drain(Work.of(STEPS, 3)).withTasks(40_000);

    /** Long enough for a round to end by itself. */
    private static final Duration NO_CUT_OFF = Duration.ofMinutes(10);

    private static final Work COMPLETING = Work.of(COMPLETE_IN_TRANSACTION);
    private static final Work LIMITED = Work.of(MAX_RUNNING, 24);
    private static final Work KEYED = Work.of(FLOW_KEYS, 1000).with(MAX_RUNNING_PER_KEY, 2);
    private static final Work FAILING = Work.of(FAILURES, 1);
    private static final Work SLOW = Work.of(SLEEP_MILLIS, 20);
    private static final Work MIXTURE = Work.mixture(
            Work.of(KINDS, 40).with(SHARE, 75),
            LIMITED.with(KINDS, 3).with(SHARE, 10),
            KEYED.with(KINDS, 3).with(SHARE, 10),
            FAILING.with(KINDS, 2).with(SHARE, 4),
            Work.of(SLEEP_MILLIS, 5).with(KINDS, 2).with(SHARE, 1));

    public static final List<WorkShape> ALL = List.of(
            WorkShape.of("plain", "One kind", PLAIN_DRAIN).times(2.5, GRAPHILE),
            kinds(5).times(0.8, PLAIN),
            kinds(20).times(0.8, PLAIN).times(2, GRAPHILE),
            kinds(50).times(0.8, PLAIN).times(2, GRAPHILE),
            kinds(1000).times(2, GRAPHILE),

            // Features of a kind or a handler.
            WorkShape.of(
                            "complete",
                            "`complete()` in the handler's transaction",
                            drain(COMPLETING).withTasks(20_000))
                    .times(0.6, new Measured("Bare transactions", BARE)),
            WorkShape.of(
                            "checkpoint",
                            "One checkpoint in each task",
                            drain(Work.of(CHECKPOINT)).withTasks(50_000))
                    .times(0.2, PLAIN),
            WorkShape.of("max-running", "`maxRunning(24)`", drain(LIMITED)).times(0.35, PLAIN),
            WorkShape.of("at-most-once", "At most once", drain(Work.of(AT_MOST_ONCE)))
                    .times(0.35, PLAIN),
            WorkShape.of(
                            "rate-limit",
                            "A rate limit that is never reached",
                            drain(Work.of(STARTS_PER_SECOND, 1_000_000)))
                    .times(0.6, PLAIN),
            WorkShape.of("breaker", "A closed circuit breaker", drain(Work.of(CIRCUIT_BREAKER)))
                    .times(0.75, PLAIN),
            WorkShape.of("keys", "1,000 flow keys, with two tasks of each at once", drain(KEYED))
                    .times(0.6, PLAIN),
            WorkShape.of(
                            "strict-keys",
                            "1,000 flow keys in strict order",
                            drain(Work.of(FLOW_KEYS, 1000).with(STRICT_ORDER)))
                    .times(0.35, PLAIN)
                    .times(2, GRAPHILE),
            WorkShape.of(
                            "failures",
                            "Each task fails once",
                            drain(FAILING).withTasks(40_000).withCap(ofSeconds(3)))
                    .times(0.2, PLAIN),
            underOldSnapshot(
                    "snapshot-keys",
                    "Flow keys",
                    drain(KEYED).withTasks(200_000).withCap(ofSeconds(4))),
            underOldSnapshot("snapshot-delays", "Delayed tasks", drain(Work.of(DELAY_MILLIS, 1))),
            underOldSnapshot(
                    "snapshot-retries",
                    "Retries",
                    drain(FAILING).withTasks(60_000).withCap(ofSeconds(4))),

            // Work of several steps.
            WorkShape.of("steps", "Three empty steps", THREE_STEPS).times(5, fastestDbos(THREE_STEPS, 2000)),
            relayed("steps-relay", "Three empty steps", THREE_STEPS)
                    .times(5, fastestDbos(THREE_STEPS.under(RELAY), 600)),
            WorkShape.of("results", "Tasks with a result", drain(Work.of(RESULT)))
                    .times(0.8, PLAIN),
            WorkShape.of(
                            "children",
                            "Parents that await 100 children each, counting both",
                            drain(Work.of(CHILDREN, 100)).withTasks(400).withCap(NO_CUT_OFF))
                    .times(0.35, PLAIN),
            WorkShape.of(
                            "signals",
                            "A signal to each waiting task, until its success",
                            Trial.of(SIGNAL, Work.of(AWAITS_SIGNAL)).withTasks(5000))
                    .times(0.05, PLAIN),
            WorkShape.of("bulk-handler", "A bulk handler of 100", drain(Work.of(BULK_ITEMS, 100)))
                    .times(1, PLAIN),

            // Publishers and operators.
            WorkShape.of("unique-bulk", "Bulk enqueue with unique keys", Trial.of(BULK_ENQUEUE, Work.of(UNIQUE_KEYS)))
                    .times(2, GRAPHILE),
            WorkShape.of("unique-single", "Single enqueues with unique keys, 8 threads", SINGLE_UNIQUE)
                    .times(1, DB_SCHEDULER),
            WorkShape.of(
                            "unique-single-own-pool",
                            "Single enqueues with unique keys, on Cordon's own pool",
                            SINGLE_UNIQUE.under(OWN_POOL))
                    .times(1, new Measured(DB_SCHEDULER.label(), SINGLE_UNIQUE.on(DB_SCHEDULER))),
            WorkShape.of(
                            "cancel",
                            "Cancelling by filter",
                            Trial.of(CANCEL, Work.PLAIN).withTasks(40_000))
                    .times(10, firstRelease(4100)),
            WorkShape.of(
                            "schedules-declare",
                            "Declaring schedules in calls of 1,000",
                            Trial.of(BULK_ENQUEUE, Work.of(SCHEDULED)).withTasks(20_000))
                    .times(10, firstRelease(600)),
            WorkShape.of(
                            "schedules-take-up",
                            "Applying and firing schedules, and running their ticks",
                            drain(Work.of(SCHEDULED).with(WITHIN_CONNECTION)).withTasks(20_000))
                    .times(10, firstRelease(600)),

            // An idle worker.
            WorkShape.of("pickup", "Idle pickup", IDLE_PICKUP)
                    .withRounds(5)
                    .times(0.8, GRAPHILE)
                    .timesAt(99, 1, GRAPHILE),
            WorkShape.of(
                            "pickup-wide",
                            "Idle pickup with 200 kinds in 200 queues",
                            Trial.of(PICKUP, Work.of(KINDS, 200).with(QUEUES, 200))
                                    .withTasks(100))
                    .times(1.25, new Measured("One kind", IDLE_PICKUP)),

            // A database that is 2 ms away.
            relayed("relay-slow", "Tasks of 20 ms", drain(SLOW).withTasks(3000))
                    .times(0.9, new Stated("The ideal", roundTrip -> 24 / 0.020))
                    .times(1, GRAPHILE),
            relayed(
                            "relay-hoarding",
                            "The busiest of four workers' share of tasks of 20 ms",
                            Trial.of(LARGEST_SHARE, SLOW).withTasks(1920))
                    .times(1.25, new Stated("An even share", roundTrip -> 25)),
            relayed(
                            "relay-complete",
                            "`complete()` in the handler's transaction",
                            drain(COMPLETING).withTasks(10_000))
                    .times(0.6, new Measured("Bare transactions", BARE.under(RELAY))),
            relayed("relay-max-running", "`maxRunning(24)`", drain(LIMITED).withTasks(20_000))
                    .times(10, firstRelease(671)),
            relayed(
                            "relay-one-key",
                            "One strict key",
                            drain(Work.of(FLOW_KEYS, 1).with(STRICT_ORDER)).withTasks(1000))
                    .times(0.5, new Stated("Round trips", roundTrip -> 1 / roundTrip)),

            // A sandbox.
            WorkShape.of("sandbox", "A call to a sandbox in each task", SANDBOXED_DRAIN)
                    .times(1, withoutSandbox(PLAIN_DRAIN)),
            relayed("sandbox-relay", "A call to a sandbox in each task", SANDBOXED_DRAIN)
                    .times(1, withoutSandbox(PLAIN_DRAIN.under(RELAY))),
            WorkShape.of(
                            "sandbox-call",
                            "A warm call to a sandbox",
                            Trial.of(SANDBOX_CALL, Work.PLAIN).withTasks(20_000))
                    .times(1, new Stated("The limit", roundTrip -> 0.3)),
            WorkShape.of(
                            "sandbox-replace",
                            "Replacing a sandbox's dead child",
                            Trial.of(CHILD_REPLACEMENT, Work.PLAIN).withTasks(5))
                    .times(1, new Stated("The limit", roundTrip -> 1000)),

            // Mixtures.
            WorkShape.of(
                            "mixed-kinds",
                            "50 kinds, of which 10 are limited, keyed, failing or slow",
                            drain(MIXTURE).withCap(ofSeconds(3)))
                    .times(0.35, PLAIN),
            WorkShape.of("mixed-priorities", "1,000 priorities at random", drain(Work.of(PRIORITIES, 1000)))
                    .times(2, GRAPHILE),
            WorkShape.of(
                            "mixed-payloads",
                            "Payloads of 10 kB",
                            drain(Work.of(PAYLOAD_BYTES, 10_000)).withTasks(10_000))
                    .times(2, GRAPHILE),
            WorkShape.of(
                            "mixed-producer",
                            "A producer running during the drain",
                            Trial.of(DRAIN_WHILE_ENQUEUEING, Work.PLAIN))
                    .times(2, GRAPHILE),
            WorkShape.of(
                            "mixed-sql",
                            "Enqueueing through the SQL function, 1,000 in a statement",
                            Trial.of(BULK_ENQUEUE, Work.of(THROUGH_SQL)).withCap(ofSeconds(1)))
                    .times(2, GRAPHILE));

    private Shapes() {}

    /** The shapes with this name, in which {@code *} stands for any text. */
    public static List<WorkShape> named(String name) {
        Pattern pattern = Pattern.compile(Pattern.quote(name).replace("*", "\\E.*\\Q"));
        return ALL.stream()
                .filter(shape -> pattern.matcher(shape.name()).matches())
                .toList();
    }

    private static WorkShape kinds(int count) {
        return WorkShape.of(
                "kinds-" + count,
                String.format(Locale.ROOT, "%,d kinds in a queue", count),
                drain(Work.of(KINDS, count)));
    }

    private static WorkShape underOldSnapshot(String name, String title, Trial usual) {
        return WorkShape.of(name, title + " under an old snapshot", usual.under(OLD_SNAPSHOT))
                .times(0.8, new Measured("No snapshot", usual));
    }

    private static WorkShape relayed(String name, String title, Trial trial) {
        return WorkShape.of(name, title + ", 2 ms from the database", trial.under(RELAY));
    }

    /** A queued round is not cut off, since DBOS stops by interrupting its workflows. */
    private static Baseline fastestDbos(Trial cordon, int queuedTasks) {
        Stream<Measured> direct = Stream.of(8, 24, 64)
                .map(callers -> new Measured(
                        "DBOS, %s direct callers".formatted(callers),
                        new Trial(
                                DBOS,
                                DIRECT_CALLS,
                                cordon.work().with(CALLERS, callers),
                                cordon.tasks(),
                                cordon.cap(),
                                cordon.conditions())));
        Measured queued = new Measured(
                "DBOS, queued", cordon.on(DBOS).withTasks(queuedTasks).withCap(NO_CUT_OFF));
        return new Fastest(
                "DBOS at its fastest", Stream.concat(direct, Stream.of(queued)).toList());
    }

    private static Baseline withoutSandbox(Trial plain) {
        return new Measured(DB_SCHEDULER.label() + ", no sandbox", plain.on(DB_SCHEDULER));
    }

    /** A rate of Cordon 0.1.0 on a machine with 2 cores. */
    private static Baseline firstRelease(double rate) {
        return new Stated("0.1.0, as recorded", roundTrip -> rate);
    }
}
