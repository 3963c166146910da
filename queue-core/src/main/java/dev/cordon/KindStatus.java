package dev.cordon;

import java.time.Instant;
import java.util.Optional;

/**
 * A kind, with the settings stored by the last worker that started to handle it.
 *
 * @param deaths deaths of workers that owned a task of this kind, with its crashes in sandboxes and its stuck runs, since
 *     its last run that ended by itself
 * @param nextProbe for a held kind, when one of its tasks may next be tried
 */
public record KindStatus(
        String name,
        String queue,
        int maxPayloadBytes,
        PoisonPolicy poison,
        Limits limits,
        State state,
        int deaths,
        Optional<Instant> nextProbe) {

    /** How freely a kind's tasks run. One run that ends by itself makes any kind open again. */
    public enum State {
        OPEN,
        /** All of its tasks may kill their workers: its tasks start only alone, one at a time across all workers. */
        ON_TRIAL,
        /** Its tasks keep killing their workers: they wait, and one is tried at growing intervals. */
        HELD
    }
}
