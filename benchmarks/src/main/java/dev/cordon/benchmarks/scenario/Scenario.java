package dev.cordon.benchmarks.scenario;

import java.util.Locale;

/** The scenarios, in the order in which they run. */
public enum Scenario {
    DRAIN,
    ENQUEUE,
    LATENCY,
    SNAPSHOT,
    DEPTH,
    FLOW,
    FLEET,
    IDLE,
    STEADY;

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    public void run(Bench bench) throws Exception {
        bench.report().begin(word());
        switch (this) {
            case DRAIN -> new Drain(bench).run();
            case ENQUEUE -> new Enqueue(bench).run();
            case LATENCY -> new Latency(bench).run();
            case SNAPSHOT -> new Snapshot(bench).run();
            case DEPTH -> new Depth(bench).run();
            case FLOW -> new Flow(bench).run();
            case FLEET -> new Fleet(bench).run();
            case IDLE -> new Idle(bench).run();
            case STEADY -> new Steady(bench).run();
        }
    }
}
