package dev.cordon.testkit.simulation;

import dev.cordon.Task;
import dev.cordon.TaskKind;
import java.time.Duration;

/** What a task, or each tick of a schedule, does when it runs. Its number is its payload. */
record Job(int number, Nature nature, Duration duration, TaskKind<String> kind, int padding) {
    enum Nature {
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

    boolean isLethal() {
        return nature == Nature.KILLER || nature == Nature.GLUTTON;
    }

    boolean canSucceed() {
        return !isLethal() && nature != Nature.HOPELESS && nature != Nature.REFUSED;
    }

    Task<String> task() {
        return kind.task(number + " ".repeat(padding));
    }

    @Override
    public String toString() {
        return "%s %s of %s".formatted(nature, kind, duration);
    }
}
