package dev.cordon.it.race;

import dev.cordon.Backoff;
import dev.cordon.KeyOrder;
import dev.cordon.PoisonPolicy;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import java.time.Duration;

/**
 * A payload. No two have the same serial number.
 *
 * @param strict whether it is of the kind that runs in order. All tasks of that kind have one flow key.
 * @param key its unique key, or the empty string
 * @param batch the batch that it is added to or follows up, or the empty string
 */
record RacePayload(long serial, Role role, boolean strict, String key, String batch) {
    static final TaskKind<RacePayload> PLAIN = kind("plain");
    static final TaskKind<RacePayload> STRICT = kind("strict").order(KeyOrder.STRICT);

    enum Role {
        WITHOUT_KEY,
        /** Its key turns duplicates away. */
        UNIQUE,
        /** Its key replaces or debounces. */
        REPLACING,
        TICK,
        FOLLOW_UP
    }

    Task<RacePayload> task() {
        return strict ? STRICT.task(this).flowKey("flow") : PLAIN.task(this);
    }

    String kind() {
        return task().kind().name();
    }

    /** A unique key is unique only within its kind. */
    String kindAndKey() {
        return kind() + "/" + key;
    }

    private static TaskKind<RacePayload> kind(String name) {
        return TaskKind.of(name, RacePayload.class)
                .backoff(Backoff.fixed(Duration.ofMillis(10)))
                .poison(PoisonPolicy.defaults().quarantineAfterFailures(1000));
    }
}
