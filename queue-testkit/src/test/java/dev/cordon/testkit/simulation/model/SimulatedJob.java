package dev.cordon.testkit.simulation.model;

import dev.cordon.Task;
import dev.cordon.TaskKind;
import java.time.Duration;

/** Describes what a task, or each tick of a schedule, does when it runs. Its number is its payload. */
public record SimulatedJob(int number, Behaviour behaviour, Duration duration, TaskKind<String> kind, int padding) {
    /** The length of a quarantine that follows a death. */
    public static final Duration COOL_DOWN = Duration.ofHours(2);

    public static final int MAX_PADDING = 400;

    /** The name of the only batch. */
    public static final String BATCH = "batch";

    public enum Behaviour {
        HEALTHY,
        /** It saves a new checkpoint every 11 minutes. */
        CHECKPOINTING,
        /** Its first two attempts fail. */
        FLAKY,
        HOPELESS,
        REFUSED,
        /** Its first run snoozes. */
        SNOOZING,
        /** Its first attempt blocks until it times out. */
        HANGING,
        KILLER,
        /** It runs out of memory in a process that survives that. */
        GLUTTON
    }

    public boolean killsWorker() {
        return behaviour == Behaviour.KILLER || behaviour == Behaviour.GLUTTON;
    }

    boolean canSucceed() {
        return !killsWorker() && behaviour != Behaviour.HOPELESS && behaviour != Behaviour.REFUSED;
    }

    public Task<String> task() {
        return kind.task(number + " ".repeat(padding));
    }

    @Override
    public String toString() {
        return "%s %s of %s".formatted(behaviour, kind, duration);
    }
}
