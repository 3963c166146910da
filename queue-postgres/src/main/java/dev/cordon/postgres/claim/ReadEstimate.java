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

    /** How many tasks the last claim could use, whether or not its cursors reached them. */
    private int usableTasks;

    private int lastTasks = 1;
    private int lastCursors = 1;

    /** How many tasks to read for. A slow task or a limit may end the claim long before it fills its room. */
    int tasks(int slots, int room) {
        return (int) Math.min(room, Math.max(slots, 2L * usableTasks) + SPARE);
    }

    /** How many cursors to read, if their tasks are merged in one order. Where tasks come from many, it is as many as last time. */
    int cursorsToMerge(int wanted) {
        return (int) Math.min(
                MAX_CURSORS,
                effort * (Math.min(wanted, lastCursors * Math.max(1.0, (double) wanted / lastTasks)) + SPARE));
    }

    /** How many tasks to read from each of the first {@code count} of these cursors, which are in the order of their positions. */
    int[] mergedDepths(List<Cursor> cursors, int count, int wanted) {
        int[] depths = new int[Math.min(count, cursors.size())];
        long inBlocks = 0;
        for (int i = 0; i < depths.length; i++) {
            // Tasks of one kind are often enqueued together, and then have all the ids up to the next cursor.
            Cursor.Position from = cursors.get(i).position;
            Cursor.Position next = cursors.get(Math.min(i + 1, cursors.size() - 1)).position;
            long gap = next.equals(from) ? wanted : next.rank() == from.rank() ? Math.max(0, next.id() - from.id()) : 0;
            long block = Math.min(wanted - inBlocks, gap);
            inBlocks += block;
            double mean = wanted * Math.max(1.0 / Math.min(lastCursors, depths.length), cursors.get(i).share);
            // Two and a half standard deviations above the mean, if the kinds are in random order.
            depths[i] =
                    (int) Math.min(wanted, Math.ceil(effort * Math.max((double) block, mean + 2.5 * Math.sqrt(mean))));
        }
        return depths;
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
    void observe(List<Cursor> read, List<Cursor> sources, boolean more, boolean fellShort) {
        effort = fellShort ? Math.min(MAX_EFFORT, effort * EFFORT_GROWTH) : Math.max(1, effort * EFFORT_DECAY);
        if (!sources.isEmpty()) {
            read.forEach(cursor -> cursor.share = 0);
            sources.forEach(cursor -> cursor.share += 1.0 / sources.size());
            lastTasks = sources.size();
            usableTasks = more ? Math.max(usableTasks, lastTasks) : lastTasks;
            lastCursors = (int) read.stream().filter(cursor -> cursor.share > 0).count();
        }
    }
}
