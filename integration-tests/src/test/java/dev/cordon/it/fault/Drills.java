package dev.cordon.it.fault;

import dev.cordon.it.fault.support.DrillEnvironment;
import dev.cordon.util.Printable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The main class of {@code ./drills}. No drill is named as a test, so {@code mvn verify} only compiles and lints them. */
public final class Drills {
    private static final Map<String, FaultDrill> ALL = new TreeMap<>(Map.<String, FaultDrill>ofEntries(
            Map.entry("async-failover", new AsyncFailoverDrill()),
            Map.entry("clock", new ClockDrill()),
            Map.entry("crash", new CrashDrill()),
            Map.entry("failover", new FailoverDrill()),
            Map.entry("flow", new FlowDrill()),
            Map.entry("flow-sabotage", FlowDrill::sabotage),
            Map.entry("freeze", new FreezeDrill()),
            Map.entry("full-disk", new FullDiskDrill()),
            Map.entry("kill", new KillDrill()),
            Map.entry("lock", new LockDrill()),
            Map.entry("pgbouncer", new PgBouncerDrill()),
            Map.entry("sabotage", new SabotageDrill()),
            Map.entry("sandbox", new SandboxDrill()),
            Map.entry("silence", new SilenceDrill()),
            Map.entry("steps", new StepsDrill())));

    private Drills() {}

    /** Takes the directory for logs, the seed, and the names of the drills, or none for all. */
    public static void main(String[] arguments) {
        Path logs = Path.of(arguments[0]);
        long seed = Long.parseLong(arguments[1]);
        List<String> names =
                arguments.length > 2 ? List.of(arguments).subList(2, arguments.length) : List.copyOf(ALL.keySet());
        for (String name : names) {
            if (!ALL.containsKey(name)) {
                System.err.printf(
                        "drills: there is no drill %s. Choose from %s or contract.%n",
                        Printable.quoted(name), String.join(", ", ALL.keySet()));
                System.exit(2);
            }
        }
        boolean passed = true;
        for (String name : names) {
            passed &= passes(name, logs.resolve(name), seed);
        }
        System.exit(passed ? 0 : 1);
    }

    private static boolean passes(String name, Path logs, long seed) {
        System.out.printf("%s, seed %s%n", name, seed);
        long start = System.nanoTime();
        try (DrillEnvironment env = new DrillEnvironment(logs, seed)) {
            ALL.get(name).run(env);
        } catch (Exception | AssertionError e) {
            e.printStackTrace(System.out);
            System.out.printf("  FAILED. Logs are in %s. Repeat with: ./drills --seed %s %s%n", logs, seed, name);
            return false;
        }
        System.out.printf(
                "  passed in %s s%n",
                Duration.ofNanos(System.nanoTime() - start).toSeconds());
        return true;
    }
}
