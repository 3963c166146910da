package dev.cordon;

import java.util.List;
import java.util.Optional;

/** The tasks that one step has {@linkplain Run#start started}. Its waits work as {@link Run#sleep} does. */
public interface Children {
    /** How many tasks one step can start. */
    int MAX_TASKS = 10_000;

    /** How many bytes of their results a parent can read. */
    int MAX_RESULT_BYTES = 64 << 20;

    /** In the order in which they were given. */
    List<Long> ids();

    /**
     * Waits until all have ended, in whatever way, and returns them in the order in which they were given. Each run sees them
     * as they are then, so a parent that is retried after its failed child was sees the new outcome.
     */
    List<Child> awaitAll();

    /** Waits for one to end that no earlier call has returned. It is empty when none is left. Each call is a step. */
    Optional<Child> awaitAny();

    /**
     * {@linkplain #awaitAll Waits for all}, and returns their results.
     *
     * @throws PermanentFailure if one of them did not succeed
     */
    default <R> List<R> awaitResults(ResultKind<?, R> kind) {
        return awaitAll().stream().map(child -> child.result(kind)).toList();
    }
}
