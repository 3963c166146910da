package dev.cordon.postgres.claim;

import java.util.List;

/**
 * Estimates from earlier claims how much of one backlog the next must read. An estimate that is too low costs another round trip,
 * and one that is too high some reading. Neither changes which tasks come first.
 */
final class ReadEstimate {
    private static final int SPARE = 8;
    private static final int MAX_CURSORS = 10_000;
    private static final double MAX_EFFORT = 4096;
    private static final double EFFORT_GROWTH = 4;
    private static final double EFFORT_DECAY = 0.9;

    /** Multiplies every estimate. It grows when they fall short, as when cursors are blocked or other workers got there first. */
    private double effort = 1;

    private int lastTasks;
    private int lastCursors = 1;

    /** How many tasks to read for. A slow task or a limit may end the claim long before it fills its room. */
    int tasks(int slots, int room) {
        return (int) Math.min(room, Math.max(slots, 2L * lastTasks) + SPARE);
    }

    /** How many cursors to read, if their tasks are merged in one order. */
    int cursorsToMerge(int wanted) {
        return (int) Math.min(MAX_CURSORS, effort * Math.min(wanted + 1L, 2L * lastCursors + SPARE));
    }

    /** How many tasks to read from the cursor that is at this place in that order, counting from 1. */
    int mergedDepth(Cursor cursor, int place, int wanted) {
        double contributing = Math.min(lastCursors, wanted);
        double evenShare = Math.min(1, Math.pow(contributing / place, 2)) / contributing;
        double mean = wanted * Math.max(evenShare, cursor.share);
        // Three standard deviations above the mean, if the kinds are in random order.
        return (int) Math.min(wanted, Math.ceil(effort * (mean + 3 * Math.sqrt(mean))));
    }

    /** How many cursors to read, if they take turns. */
    int cursorsInTurn(int wanted) {
        return (int) Math.min(MAX_CURSORS, effort * (wanted + (double) SPARE));
    }

    /** How many tasks to read from each, if these are all the cursors. */
    int depthInTurn(int cursors, int wanted) {
        return (int) Math.min(wanted, Math.ceil(effort * wanted / cursors));
    }

    /** @param sources the cursor of each task that the claim took */
    void observe(List<Cursor> read, List<Cursor> sources, boolean fellShort) {
        effort = fellShort ? Math.min(MAX_EFFORT, effort * EFFORT_GROWTH) : Math.max(1, effort * EFFORT_DECAY);
        if (!sources.isEmpty()) {
            read.forEach(cursor -> cursor.share = 0);
            sources.forEach(cursor -> cursor.share += 1.0 / sources.size());
            lastTasks = sources.size();
            lastCursors = (int) read.stream().filter(cursor -> cursor.share > 0).count();
        }
    }
}
