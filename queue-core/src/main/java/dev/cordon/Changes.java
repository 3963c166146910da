package dev.cordon;

import java.util.List;

/**
 * What a change to a {@link TaskSelection} did.
 *
 * @param count how many tasks changed
 * @param keyConflicts failed tasks that were not retried, because they were replaced, another task now has their key or
 *     their schedule, or that was removed
 */
public record Changes(long count, List<Long> keyConflicts) {
    public Changes {
        keyConflicts = List.copyOf(keyConflicts);
    }
}
