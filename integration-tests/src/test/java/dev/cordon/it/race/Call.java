package dev.cordon.it.race;

import dev.cordon.Enqueued;
import java.util.Optional;

/**
 * What a call answered. A call that enqueues several tasks has one of these for each, with the action {@code ENQUEUE}.
 *
 * @param target what it selected, such as "task 7", "key plain/a", "batch b", "kind strict" or "schedule"
 * @param changed whether it says that it changed anything
 * @param payload the payload that it stored, if any
 */
record Call(Action action, String target, boolean changed, Optional<RacePayload> payload, Optional<Enqueued> enqueued) {
    static final String SCHEDULE = "schedule";

    static Call of(Action action, String target, boolean changed) {
        return new Call(action, target, changed, Optional.empty(), Optional.empty());
    }

    static Call of(Action action, String target, boolean changed, RacePayload payload) {
        return new Call(action, target, changed, Optional.of(payload), Optional.empty());
    }

    static Call enqueue(RacePayload payload, Enqueued result) {
        return new Call(
                Action.ENQUEUE,
                task(result.id()),
                result.outcome() != Enqueued.Outcome.TURNED_AWAY,
                Optional.of(payload),
                Optional.of(result));
    }

    static String task(long id) {
        return "task " + id;
    }

    static String key(RacePayload payload) {
        return "key " + payload.kindAndKey();
    }

    static String kind(RacePayload payload) {
        return "kind " + payload.kind();
    }

    static String batch(String name) {
        return "batch " + name;
    }

    @Override
    public String toString() {
        return "%s %s: %s %s"
                .formatted(
                        action,
                        target,
                        enqueued.map(result -> result.outcome().name()).orElse(changed ? "changed" : "unchanged"),
                        payload.map(RacePayload::toString).orElse(""));
    }
}
