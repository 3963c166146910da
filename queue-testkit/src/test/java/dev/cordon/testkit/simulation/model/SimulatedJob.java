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

    /** The kind and the queue of the tasks whose waiting time is checked. */
    public static final String QUICK = "quick";

    /** The kind of all clean-up tasks. */
    public static final String CLEAN_UP = "clean-up";

    public enum Behaviour {
        HEALTHY,
        /** It saves a new checkpoint every 11 minutes. */
        CHECKPOINTING,
        /** Its first two attempts fail. */
        FLAKY,
        HOPELESS,
        REFUSED,
        /** Its first few runs snooze. */
        SNOOZING,
        /** Its first attempt blocks until it times out. */
        HANGING,
        /** Its first run blocks, and goes on long after it is told to stop. */
        STUCK,
        /** It has steps, a sleep, waits for signals, and children. */
        PIPELINE,
        /** It kills the child JVM of a sandbox. */
        SANDBOX_KILLER,
        KILLER,
        /** It completes its task in a transaction, and then kills its process. */
        KILLER_AFTER_COMPLETING,
        /** It runs out of memory in a process that survives that. */
        GLUTTON,
        /** The same, but the memory stays exhausted, so every other run in the process runs out of it too. */
        LEAKER
    }

    /** Whether every run kills its worker, and leaves the task to run again. */
    public boolean killsWorker() {
        return behaviour == Behaviour.KILLER || behaviour == Behaviour.GLUTTON || behaviour == Behaviour.LEAKER;
    }

    /** How many children a pipeline starts. */
    public int parts() {
        return 1 + number % 3;
    }

    public Task<String> task() {
        return kind.task(number + " ".repeat(padding));
    }

    @Override
    public String toString() {
        return "%s %s of %s".formatted(behaviour, kind, duration);
    }
}
