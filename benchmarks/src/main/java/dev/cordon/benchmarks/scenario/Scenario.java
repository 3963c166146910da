package dev.cordon.benchmarks.scenario;

import java.util.Locale;

/** The scenarios, in the order in which they run. */
public enum Scenario {
    DRAIN,
    ENQUEUE,
    SHAPES,
    SNAPSHOT,
    DEPTH,
    FLOW,
    FLEET,
    IDLE,
    STEADY;

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    public void run(ScenarioContext context) throws Exception {
        context.report().begin(word());
        switch (this) {
            case DRAIN -> new DrainScenario(context).run();
            case ENQUEUE -> new EnqueueScenario(context).run();
            case SHAPES -> new ShapesScenario(context).run();
            case SNAPSHOT -> new SnapshotScenario(context).run();
            case DEPTH -> new DepthScenario(context).run();
            case FLOW -> new FlowScenario(context).run();
            case FLEET -> new FleetScenario(context).run();
            case IDLE -> new IdleScenario(context).run();
            case STEADY -> new SteadyScenario(context).run();
        }
    }
}
