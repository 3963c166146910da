package dev.cordon.console.operations.query;

import dev.cordon.Death;
import dev.cordon.WorkQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * One page of the deaths that match a search, newest first.
 *
 * @param resumeBefore the id below which the next page starts, or empty if the oldest death was reached
 */
public record DeathSearch(List<Death> deaths, OptionalLong resumeBefore) {
    private static final int CHUNK = 250;
    private static final int MAX_CHUNKS = 4;

    /** Reads a limited number of deaths, so the page may be short though older deaths match. */
    public static DeathSearch of(WorkQueue queue, ListSearch search, long before, int limit) {
        int size = search.text().isEmpty() ? limit + 1 : CHUNK;
        List<Death> found = new ArrayList<>();
        long lowestId = before;
        for (int chunks = 0; chunks < MAX_CHUNKS; chunks++) {
            List<Death> chunk = queue.deaths(lowestId, size);
            found.addAll(search.deaths(chunk).read(0, size).items());
            if (found.size() > limit) {
                return new DeathSearch(
                        found.subList(0, limit),
                        OptionalLong.of(found.get(limit - 1).id()));
            }
            if (chunk.size() < size) {
                return new DeathSearch(found, OptionalLong.empty());
            }
            lowestId = chunk.get(size - 1).id();
        }
        return new DeathSearch(found, OptionalLong.of(lowestId));
    }
}
